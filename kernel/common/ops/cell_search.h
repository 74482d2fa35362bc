// Generated from op_def/cell_search_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// For each target in `pos`, the `k` nearest images of its cloud's atoms that are nearer than r, other than itself.
// r_bits is BitsOfRadius(r) (kernel/common/neighbors.h). Bit a of `periodic` says whether row a of the cell repeats.
// edge_index is (source, target), and an edge's vector is pos[source] + shifts @ cell - pos[target]. The order is by
// target, source and shift. With `size`, there are that many edges, and the last ones are -1 with shifts of 0.
// The results have batch's dtype, or int64.
// `pbc`, bools of shape [3] or [clouds, 3], may turn rows of `periodic` off. With keep_ties, a target that has `k`
// also keeps those that are as near as the last, up to rounding. With ignore_negative, an atom whose batch entry is
// negative is not read, and is in no edge.
struct CellSearch {
  Array pos;
  Array cell;
  OptionalArray batch;
  OptionalArray pbc;
  int64_t r_bits{};
  int64_t periodic{};
  std::optional<int64_t> k;
  std::optional<int64_t> size;
  bool keep_ties{};
  bool ignore_negative{};
  std::string caller = "cell_search";

  SizedArray edge_index;
  SizedArray shifts;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
