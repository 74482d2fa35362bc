// Generated from op_def/edge_rank_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// out[e] = how many distinct (row, col) pairs sort before edge e's, in row's dtype. Neither may be negative.
struct EdgeRank {
  Array row;
  Array col;
  std::string caller = "edge_rank";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
