// Generated from op_def/sample_neighbors_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// Row i of the graph (out_indptr, out_indices) is a sample of the edges of row nodes[i], and edge_id says which they
// are: out_indices = indices[edge_id]. kernel/common/drawing/sampling.h says how they are drawn. A fanout of -1 takes
// all. An edge of weight 0 is never drawn. out_indices has indices' dtype, the others indptr's. With `size`, the last
// two have that length and end in -1. Of the graph and its weights, only the rows of `nodes` are read and checked.
struct SampleNeighbors {
  Array indptr;
  Array indices;
  Array nodes;
  Array seed;
  OptionalArray weight;
  int64_t fanout{};
  bool replace{};
  std::optional<int64_t> size;
  std::string caller = "sample_neighbors";

  Array out_indptr;
  SizedArray out_indices;
  SizedArray edge_id;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
