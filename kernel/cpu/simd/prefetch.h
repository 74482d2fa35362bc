// Asking for cache lines before they are read. An address may be outside any array: a prefetch never faults.
#pragma once

#include "kernel/cpu/runtime/processor.h"
#include "kernel/cpu/simd/vec.h"

namespace gnn::cpu::GNN_ISA {

// In place of a cache level, for rows picked at random. They are best brought all the way, unless they would then block
// the first level's few slots for misses. Only CPUs with AVX-512 have many.
constexpr int kPickedLevel = -1;

template <int kCacheLevel = 1>
GNN_INLINE void Prefetch(const void *base, int64_t bytes) {
  if constexpr (kCacheLevel == kPickedLevel) {
    kVectorBytes == 64 && kHasManyMissSlots ? Prefetch<1>(base, bytes) : Prefetch<2>(base, bytes);
  } else {
    __builtin_prefetch(reinterpret_cast<const void *>(reinterpret_cast<uintptr_t>(base) + bytes), 0, 4 - kCacheLevel);
  }
}

// Every line of the `bytes` at base + offset, which need not start on one.
GNN_INLINE void PrefetchRow(const void *base, int64_t offset, int64_t bytes) {
  for (int64_t byte = 0; byte < bytes; byte += kCacheLine) Prefetch<kPickedLevel>(base, offset + byte);
  if (bytes > 16) Prefetch<kPickedLevel>(base, offset + bytes - 1);
}

// Beyond the reach of the hardware's own prefetcher, which a distance of 2 to 4 KiB disturbs.
constexpr int64_t kStreamAhead = 8192;

// Called at least every kBytes of a sequential read, it fetches every line `ahead` bytes further on. Unlike the
// hardware's own prefetching, that goes on across a mispredicted branch.
template <int kBytes, int kCacheLevel = 2>
GNN_INLINE void PrefetchStream(const void *base, int64_t ahead) {
  Unroll<(kBytes + kCacheLine - 1) / kCacheLine>(
      [=](auto line) GNN_LAMBDA { Prefetch<kCacheLevel>(base, ahead + line * kCacheLine); });
}

}  // namespace gnn::cpu::GNN_ISA
