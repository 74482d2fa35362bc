// Generated from op_def/periodic_search_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// For each target in `pos`, the `k` nearest images of its cloud's atoms that are nearer than r, other than itself.
// r_bits is BitsOfRadius(r) (kernel/common/neighbors.h). Bit a of `periodic` says whether row a of the cell repeats.
// edge_index is (source, target), and an edge's vector is pos[source] + shifts @ cell - pos[target]. The order is by
// target, source and shift. With `size`, there are that many edges, and the last ones are -1 with shifts of 0.
// The results have batch's dtype, or int64.
struct PeriodicSearch {
  Array pos;
  Array cell;
  OptionalArray batch;
  int64_t r_bits{};
  int64_t periodic{};
  std::optional<int64_t> k;
  std::optional<int64_t> size;
  std::string caller = "periodic_search";

  SizedArray edge_index;
  SizedArray shifts;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
