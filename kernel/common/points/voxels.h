// How voxels are numbered, and when they cannot be. CPU and AscendC kernels share it.
#pragma once

#include <cstdint>
#include <string>

#include "kernel/common/drawing/random.h"

namespace gnn {

enum class VoxelFault : int64_t { kNone, kSize, kOrder, kOverflow };

// `size` is the voxel's on that axis.
[[noreturn]] void FailVoxels(const std::string &caller, VoxelFault fault, int64_t axis, double size);

template <class T>
struct VoxelAxis {
  T size, start, end;
  T lowest, highest;  // of the points
};

// Takes the axes in order. If none has a fault, no point's number overflows on the way.
class VoxelGrid {
 public:
  // What a step along the next axis adds to a voxel's number.
  GNN_SHARED inline int64_t stride() const { return stride_; }

  template <class T>
  GNN_SHARED inline VoxelFault Add(const VoxelAxis<T> &axis) {
    if (!(axis.size > 0)) return VoxelFault::kSize;
    if (axis.end < axis.start) return VoxelFault::kOrder;
    const int64_t below = Steps(axis, axis.lowest), above = Steps(axis, axis.highest);
    largest_ = Sum(largest_, Times(below < above ? above : below, stride_));
    stride_ = Times(Sum(Steps(axis, axis.end), 1), stride_);
    return largest_ == kTooLarge ? VoxelFault::kOverflow : VoxelFault::kNone;
  }

 private:
  static constexpr int64_t kTooLarge = INT64_MAX;

  GNN_SHARED static inline int64_t Sum(int64_t a, int64_t b) { return a < kTooLarge - b ? a + b : kTooLarge; }
  GNN_SHARED static inline int64_t Times(int64_t a, int64_t b) { return a <= kTooLarge / b ? a * b : kTooLarge; }

  // How many voxels from the start `at` is, either way.
  template <class T>
  GNN_SHARED static inline int64_t Steps(const VoxelAxis<T> &axis, T at) {
    const T steps = (at - axis.start) / axis.size, length = steps < 0 ? -steps : steps;
    return length < static_cast<T>(0x1p63f) ? static_cast<int64_t>(length) : kTooLarge;
  }

  int64_t stride_ = 1, largest_ = 0;
};

}  // namespace gnn
