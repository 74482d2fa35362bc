// Asking for cache lines before they are read. An address may be outside any array: a prefetch never faults.
#pragma once

#include <algorithm>

#include "kernel/cpu/engine/tuning.h"
#include "kernel/cpu/engine/view/matrix.h"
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

// PrefetchStream where SpreadsStreams.
template <int kBytes>
GNN_INLINE void PrefetchSpread(const void *at) {
  static_assert(kBytes <= kPageLines * kCacheLine);
  const int32_t *const leads = kSpreadLeads.data() + reinterpret_cast<uintptr_t>(at) / kCacheLine % kPageLines;
  Unroll<(kBytes + kCacheLine - 1) / kCacheLine>(
      [=](auto line) GNN_LAMBDA { Prefetch<2>(at, int64_t{leads[line]} + line * kCacheLine); });
}

// Called at least every kBytes of a sequential read, it fetches every line that follows. Unlike the hardware's own
// prefetching, that goes on across a mispredicted branch.
template <int kBytes = kCacheLine>
GNN_INLINE void PrefetchStream(const void *at) {
  SpreadsStreams() ? PrefetchSpread<kBytes>(at) : Prefetch<2, kBytes>(at, kStreamAhead);
}

// For a loop over picked rows: at pick i, it fetches the row that will be picked a little later. Rows are fetched to
// their last byte, because MindSpore's tensors do not start on a cache line.
class PickPrefetch {
 public:
  // From `first_byte` bytes after the start of each row.
  PickPrefetch(const Matrix &matrix, Rows rows, int64_t first_byte = 0)
      : base_(reinterpret_cast<const char *>(reinterpret_cast<uintptr_t>(matrix.data) + first_byte)),
        step_(matrix.stride * matrix.element_bytes),
        later_(rows.picks ? rows.picks + kPickLead : nullptr) {}

  template <int kBytes>
  GNN_INLINE void Row(int64_t i) const {
    const int64_t offset = later_[i] * step_;
    Prefetch<kLevel, kBytes>(base_, offset);
    Prefetch<kLevel>(base_, offset + kBytes - 1);
  }

  GNN_INLINE void Row(int64_t i, int64_t bytes) const {
    const int64_t offset = later_[i] * step_, most = std::min(bytes, kMostPrefetchedBytes);
    for (int64_t byte = 0; byte < most; byte += kCacheLine) Prefetch<kLevel>(base_, offset + byte);
    if (bytes > kMostUnprefetchedBytes) Prefetch<kLevel>(base_, offset + most - 1);
  }

 private:
  static constexpr int kLevel = PickLevel(kIsa);
  const char *base_;
  int64_t step_;
  const int64_t *later_;
};

// Up to three arrays, each from some row on, for a loop that is busy with arithmetic to prefetch as it goes.
class Upcoming {
 public:
  Upcoming() = default;
  // The rows that follow `rows` in the inputs, and `rows` in the output. Nothing for picked rows.
  Upcoming(Rows rows, const Matrix &input, const Matrix &second_input, const Matrix &output) {
    if (rows.picks != nullptr || !input.IsDense()) return;
    element_bytes_ = input.element_bytes;
    starts_[0] = input.Row(rows.first + rows.count);
    starts_[1] = second_input ? second_input.Row(rows.first + rows.count) : starts_[0];
    starts_[2] = output && !output.streaming ? output.Row(rows.first) : starts_[0];
  }
  GNN_INLINE void Prefetch(int64_t element) const {
    Unroll<3>([&](auto i) GNN_LAMBDA { GNN_ISA::Prefetch<2>(starts_[i], element * element_bytes_); });
  }

 private:
  // Prefetching a null pointer would walk the page tables each time.
  static constexpr char kNothing = 0;
  const char *starts_[3] = {&kNothing, &kNothing, &kNothing};
  int64_t element_bytes_ = 0;
};

}  // namespace gnn::cpu::GNN_ISA
