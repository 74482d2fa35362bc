// Generated from op_def/edge_index_to_csr_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// Sorts the E edges of edge_index, [2, E], by target, stably: indices holds their sources and perm their numbers.
// add_self_loops appends the edge E + i from i to i, for each i that is both a source and a target, and drops the
// loops that were there. ignore_negative drops each edge with a negative end, whose entry of indices is -1. Dropped
// edges follow the last offset, in order. origin is empty unless with_origin. It is perm, but with -1 for a dropped
// edge, and for a new loop the number of its node's last old loop, or -1. All have edge_index's dtype.
struct EdgeIndexToCsr {
  Array edge_index;
  int64_t num_sources{};
  int64_t num_targets{};
  bool add_self_loops{};
  bool ignore_negative{};
  bool with_origin{};
  std::string caller = "edge_index_to_csr";

  Array indptr;
  Array indices;
  Array perm;
  Array origin;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
