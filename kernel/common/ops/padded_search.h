// Generated from op_def/padded_search_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// For each row of `y`, the `k` nearest rows of `x` in its cloud that are nearer than r; either limit may be absent.
// r_bits is BitsOfRadius(r) (kernel/common/neighbors.h). Without `y`, x searches itself and, unless `loop`, leaves
// each point out of its own list. `out` is [2, E]: the query and its neighbour, or with `flip` the reverse. It is
// ordered by query, then by distance unless there is an r, then by index. With `size`, it has that many columns and
// ends in -1. With `is_nearest`, k is 1, each query must have a neighbour, and `out` lists those alone.
// `out` has batch_x's dtype, or int64.
// With ignore_negative, a row whose batch entry is negative is not read, and is in no list. Its nearest is -1.
struct PaddedSearch {
  Array x;
  OptionalArray y;
  OptionalArray batch_x;
  OptionalArray batch_y;
  std::optional<int64_t> k;
  std::optional<int64_t> r_bits;
  bool loop{};
  bool cosine{};
  bool flip{};
  bool is_nearest{};
  std::optional<int64_t> size;
  bool ignore_negative{};
  std::string caller = "padded_search";

  SizedArray out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
