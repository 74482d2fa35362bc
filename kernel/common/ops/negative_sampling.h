// Generated from op_def/negative_sampling_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// The columns of `out` are num_neg_samples distinct pairs that are no column of edge_index, or all of them if there
// are fewer; by default as many as edge_index has. kernel/common/drawing/negatives.h says how they are drawn. Sources
// are below num_nodes. Targets are below num_targets, or without it below num_nodes and other than their source. With
// `size`, `out` has that many columns and ends in -1. It has edge_index's dtype.
struct NegativeSampling {
  Array edge_index;
  Array seed;
  int64_t num_nodes{};
  std::optional<int64_t> num_targets;
  std::optional<int64_t> num_neg_samples;
  std::optional<int64_t> size;
  std::string caller = "negative_sampling";

  SizedArray out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
