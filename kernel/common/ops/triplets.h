// Generated from op_def/triplets_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// Each column of `out` numbers two edges of edge_index, k -> j and j -> i with k != i. They are ordered by the
// second, then the first. With ignore_negative, an edge with a negative end is in none. With `size`, `out` has that
// many columns and ends in -1. It has edge_index's dtype. Stored MindIR runs it; `triplets` calls ShiftedTriplets.
struct Triplets {
  Array edge_index;
  int64_t num_nodes{};
  std::optional<int64_t> size;
  bool ignore_negative{};
  std::string caller = "triplets";

  SizedArray out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
