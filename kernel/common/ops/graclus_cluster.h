// Generated from op_def/graclus_cluster_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// A greedy matching: the edges are visited in the order of kernel/common/points/matching.h, and each pairs its two
// ends if both are free. out[v] is the lower number of v's pair, or v, in row's dtype. Without num_nodes, there is one
// node more than the largest of row and col.
struct GraclusCluster {
  Array row;
  Array col;
  Array seed;
  OptionalArray weight;
  std::optional<int64_t> num_nodes;
  std::string caller = "graclus_cluster";

  SizedArray out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
