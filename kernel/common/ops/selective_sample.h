// Generated from op_def/selective_sample_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// As NeighborSample, but a row offers only some of its edges, and none of `exclude`, which is ascending.
// With edge_type, a row is sorted by it, and each type draws apart. If num_types is not 0, hop h draws
// num_neighbors[h * num_types + t] edges of type t.
// With `disjoint`, each seed has a subgraph, and node_id is [N, 2]: the seed's position and the node. Then, with
// edge_time or node_time, the edges of a type are sorted by it, and those later than the subgraph's seed_time are left
// out. seed_time defaults to node_time[seeds]. With takes_last, the latest are taken, and nothing is drawn.
struct SelectiveSample {
  Array indptr;
  Array indices;
  Array seeds;
  Array seed;
  OptionalArray weight;
  OptionalArray edge_type;
  OptionalArray edge_time;
  OptionalArray node_time;
  OptionalArray seed_time;
  OptionalArray exclude;
  std::vector<int64_t> num_neighbors;
  int64_t num_types{};
  std::optional<int64_t> node_size;
  std::optional<int64_t> edge_size;
  bool replace{};
  bool disjoint{};
  bool takes_last{};
  std::string caller = "selective_sample";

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
