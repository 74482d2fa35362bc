// Reading rows of whole vectors that all start part of the way into a cache line, as those of MindSpore's tensors do.
//
// Where a vector is as long as a line, every plain load of such a row straddles two. Here the loads are aligned, which
// rotates the columns: the first vector holds the row's last columns, then its first. Nothing outside the row is read.
#pragma once

#include "kernel/cpu/simd/convert.h"

namespace gnn::cpu::GNN_ISA {

template <class T>
constexpr bool kCanRotate = std::is_same_v<T, float> && kVectorBytes == kCacheLine;

// With fewer vectors, the extra load costs what their alignment saves.
constexpr int kFewestRotated = 3;

// Whether RotatedRows serves rows of `width` floats, `stride` apart, from `first`.
inline bool SuitsRotation(const void *first, int64_t width, int64_t stride) {
  const uintptr_t offset = reinterpret_cast<uintptr_t>(first) % kCacheLine;
  return offset != 0 && offset % sizeof(float) == 0 && width % kLanes<float> == 0 && stride % kLanes<float> == 0;
}

class RotatedRows {
 public:
  explicit RotatedRows(const void *first) : shift_(reinterpret_cast<uintptr_t>(first) % kCacheLine / sizeof(float)) {}

  // Vector j of a row of `vectors`.
  GNN_INLINE Vec<float> Load(const float *row, int64_t j, int64_t vectors) const {
    const auto *const lines =
        reinterpret_cast<const float *>(reinterpret_cast<uintptr_t>(row) - shift_ * sizeof(float));
    return j > 0 ? GNN_ISA::Load(lines + j * kLanes<float>) : LoadSplit(lines + vectors * kLanes<float>, lines, shift_);
  }

  // A vector of the row in order, from its rotated vector and the next, which for the last is the first.
  template <class V>
  GNN_INLINE V Restore(V rotated, V next) const {
    return Permute(rotated, next, Iota<int32_t>() + static_cast<int32_t>(shift_));
  }

  // Rotates a row that is in order.
  template <int kVectors, class V>
  GNN_INLINE void Rotate(V *row) const {
    const Vec<int32_t> from = Iota<int32_t>() + static_cast<int32_t>(kLanes<float> - shift_);
    V previous = row[kVectors - 1];
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { previous = std::exchange(row[j], Permute(previous, row[j], from)); });
  }

 private:
  int64_t shift_;
};

}  // namespace gnn::cpu::GNN_ISA
