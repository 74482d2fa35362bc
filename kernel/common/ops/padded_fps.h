// Generated from op_def/padded_fps_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// Farthest-point samples of each cloud of x, as rows of x: the next is the farthest from all before it, and the
// lowest such row. A cloud of n points gives min(count, n), or without `count` ceil(n * numerator / denominator). It
// starts at a point drawn by the seed and its number in `batch`, or without a seed at its first. `out` has batch's
// dtype, or int64. With `size`, it has that length and ends in -1.
// With ignore_negative, a row whose batch entry is negative is not read, and is in no cloud.
struct PaddedFps {
  Array x;
  OptionalArray batch;
  OptionalArray seed;
  int64_t numerator{};
  int64_t denominator{};
  std::optional<int64_t> count;
  std::optional<int64_t> size;
  bool ignore_negative{};
  std::string caller = "padded_fps";

  SizedArray out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
