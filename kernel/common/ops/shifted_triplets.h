// Generated from op_def/shifted_triplets_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// As Triplets, but k -> j and j -> i are left out only if k == i and their rows of `shifts`, [E, 3], add up to 0.
// Without `shifts`, two equal edges are an error, since they may be different images.
struct ShiftedTriplets {
  Array edge_index;
  OptionalArray shifts;
  int64_t num_nodes{};
  std::optional<int64_t> size;
  bool ignore_negative{};
  std::string caller = "shifted_triplets";

  SizedArray out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
