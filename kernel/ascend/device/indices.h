// Reading indices. They come through the scalar cache, which is safe because no launch writes an index that it reads.
#pragma once

#include "kernel/ascend/device/core.h"

namespace gnn::ascend {

GNN_INLINE int64_t Read(const IndexArray &index, int64_t at) {
  if (index.bytes == sizeof(int32_t)) return Global<int32_t>(index.address).GetValue(at * index.step);
  return Global<int64_t>(index.address).GetValue(at * index.step);
}

GNN_INLINE IndexArray InLane(const LanedIndex &index, int64_t lane) {
  IndexArray run = index.first;
  for (int64_t axis = index.rank - 1; axis >= 0; --axis) {
    run.address += lane % index.shape[axis] * index.strides[axis] * run.bytes;
    lane /= index.shape[axis];
  }
  return run;
}

GNN_INLINE bool IsSound(const Verdict &verdict) {
  int64_t faults = 0;
  for (int64_t word = 0; word * kVerdictsPerWord < verdict.cores; ++word) faults |= Read(verdict.faults, word);
  return faults == 0;
}

// The offsets of one lane of Segments.
class Offsets {
 public:
  GNN_INLINE explicit Offsets(const Segments &segments)
      : segments_(segments), ptr_(segments.ptr.first), sound_(IsSound(segments.verdict)) {}

  GNN_INLINE void SetLane(int64_t lane) { ptr_ = InLane(segments_.ptr, lane); }
  GNN_INLINE int64_t count() const { return segments_.count; }

  GNN_INLINE int64_t operator[](int64_t segment) const {
    return sound_ ? Clamp(Read(ptr_, segment), segments_.length) : 0;
  }
  GNN_INLINE int64_t SizeOf(int64_t segment) const { return (*this)[segment + 1] - (*this)[segment]; }

  // The items that belong to a segment: all of them when there are no offsets.
  GNN_INLINE Range Covered() const {
    if (ptr_.bytes == 0) return {0, segments_.length};
    return {(*this)[0], (*this)[count()]};
  }

  // The first segment from `first` on whose end, plus `slope` times its number, is above `target`; count() for none.
  // It gallops, so walking through the segments costs a read or two a step. From the start it bisects.
  __aicore__ inline int64_t Search(int64_t target, int64_t first, int64_t slope = 0) const {
    int64_t last = first;
    for (int64_t stride = 1; last < count() && (*this)[last + 1] + slope * last <= target; stride *= 2) {
      first = last + 1;
      last = last <= 0 ? count() : Least(last + stride, count());
    }
    while (first < last) {
      const int64_t middle = first + (last - first) / 2;
      if ((*this)[middle + 1] + slope * middle <= target) {
        first = middle + 1;
      } else {
        last = middle;
      }
    }
    return first;
  }

 private:
  const Segments &segments_;
  IndexArray ptr_;
  bool sound_;
};

}  // namespace gnn::ascend
