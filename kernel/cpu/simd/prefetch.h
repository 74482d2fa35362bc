// Asking for cache lines before they are read. An address may be outside any array: a prefetch never faults.
#pragma once

#include <array>

#include "kernel/cpu/runtime/processor.h"
#include "kernel/cpu/simd/vec.h"

namespace gnn::cpu::GNN_ISA {

// A line for every 64 of the kBytes at base + offset.
template <int kCacheLevel = 1, int kBytes = 1>
GNN_INLINE void Prefetch(const void *base, int64_t offset) {
  const uintptr_t first = reinterpret_cast<uintptr_t>(base) + offset;
  Unroll<(kBytes + kCacheLine - 1) / kCacheLine>([=](auto line) GNN_LAMBDA {
    __builtin_prefetch(reinterpret_cast<const void *>(first + line * kCacheLine), 0, 4 - kCacheLevel);
  });
}

// For rows picked at random. They are best brought to the first level, unless they would block its slots for misses.
struct PickPrefetch {
  bool to_first_level;

  // `is_far`: the rows often come from memory. Only CPUs with AVX-512 are known to gain.
  static PickPrefetch For(int64_t row_bytes, bool is_far) {
    const bool has_long_queue = is_far && row_bytes <= 2 * kCacheLine;
    return {kVectorBytes == 64 && (kCore == Core::kZen5 || (kCore == Core::kIntel && !has_long_queue))};
  }

  template <int kBytes = 1>
  GNN_INLINE void Lines(const void *base, int64_t offset) const {
    to_first_level ? Prefetch<1, kBytes>(base, offset) : Prefetch<2, kBytes>(base, offset);
  }

  // Every line of the `bytes` at base + offset, which need not start on one.
  GNN_INLINE void Row(const void *base, int64_t offset, int64_t bytes) const {
    for (int64_t byte = 0; byte < bytes; byte += kCacheLine) Lines(base, offset + byte);
    if (bytes > 16) Lines(base, offset + bytes - 1);
  }
};

// Beyond the reach of the hardware's own prefetcher, which a distance of 2 to 4 KiB disturbs.
constexpr int64_t kStreamAhead = 8192;

// By a line's place in its page, how far on lies the line to prefetch when it is read. Together they ask for every line
// once, but from eight pages in turn, each an eighth further through than the next. The table is there twice over.
constexpr int kPageLines = 4096 / kCacheLine;
inline constexpr auto kSpreadLeads = [] {
  constexpr int kPages = 8, kShare = kPageLines / kPages;
  std::array<int32_t, 2 * kPageLines> leads{};
  for (int i = 0; i < 2 * kPageLines; ++i) {
    const int line = i % kPageLines, page = line % kPages;
    leads[i] = kStreamAhead + (page * kPageLines + (kPages - 1 - page) * kShare + line / kPages - line) * kCacheLine;
  }
  return leads;
}();

// Called at least every kBytes of a sequential read, it fetches every line that follows: `ahead` bytes early, or
// spread over pages for Intel. Unlike the hardware's own prefetching, that goes on across a mispredicted branch.
template <int kBytes = kCacheLine>
GNN_INLINE void PrefetchStream(const void *at, int64_t ahead = kStreamAhead) {
  static_assert(kBytes <= kPageLines * kCacheLine);
  if (kCore != Core::kIntel) return Prefetch<2, kBytes>(at, ahead);
  const int32_t *const leads = kSpreadLeads.data() + reinterpret_cast<uintptr_t>(at) / kCacheLine % kPageLines;
  Unroll<(kBytes + kCacheLine - 1) / kCacheLine>(
      [=](auto line) GNN_LAMBDA { Prefetch<2>(at, int64_t{leads[line]} + line * kCacheLine); });
}

}  // namespace gnn::cpu::GNN_ISA
