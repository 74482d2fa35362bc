// Generated from op_def/random_walk_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// Row i of `out` is start[i] and the walk_length nodes that a walk from it visits. kernel/common/drawing/walks.h says
// how they are drawn. p_bits and q_bits are the bits of node2vec's p and q as doubles, which a graph would otherwise
// round. `out` has indices' dtype. Of the graph, only the offsets of the rows that a walk leaves and the edges that it
// takes are checked.
struct RandomWalk {
  Array indptr;
  Array indices;
  Array start;
  Array seed;
  int64_t walk_length{};
  int64_t p_bits{};
  int64_t q_bits{};
  std::string caller = "random_walk";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
