// Generated from op_def/neighbor_sample_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// Hop h draws num_neighbors[h] edges, or all for -1, from the row of each node that the hop before it met first.
// node_id is `seeds`, which are distinct, and then the other nodes as they are met. Its entry i draws as entry i of
// SampleNeighbors' `nodes` would. Edge k is edge_id[k], from row node_id[row[k]] to node_id[col[k]]. nodes_per_hop
// counts the seeds and each hop's new nodes. row, col and node_id have indices' dtype, the others indptr's.
// node_size and edge_size fix the lengths of the first four, which then end in -1. Only what is drawn from is checked.
// Stored MindIR runs it; `neighbor_sample` calls SelectiveSample.
struct NeighborSample {
  Array indptr;
  Array indices;
  Array seeds;
  Array seed;
  OptionalArray weight;
  std::vector<int64_t> num_neighbors;
  bool replace{};
  std::optional<int64_t> node_size;
  std::optional<int64_t> edge_size;
  std::string caller = "neighbor_sample";

  SizedArray row;
  SizedArray col;
  SizedArray node_id;
  SizedArray edge_id;
  Array nodes_per_hop;
  Array edges_per_hop;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
