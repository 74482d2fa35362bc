// A sample in which each seed has a subgraph. A core takes whole subgraphs, and has a table for one at a time.
#pragma once

#include "kernel/ascend/device/subgraph.h"

namespace gnn::ascend {

struct DisjointHops {
  HopGraph graph;
  NodeTable tables;
  int64_t most_nodes;
  // A row with an entry for each subgraph: of the seeds, of each hop's new nodes, and then of each hop's edges.
  IndexArray counts, offsets;
  IndexArray last;  // the Progress after the last hop
  uint32_t cores;
};

// Writes nodes_per_hop and edges_per_hop. No subgraph has more than `most_nodes`.
DisjointHops CountDisjointHops(Job &job, const SelectiveSample &op, const HopGraph &graph, int64_t most_nodes);

// Draws the same again, into the other results, but for their padding.
void WriteDisjointHops(Job &job, const DisjointHops &hops, const HopResults &results);

}  // namespace gnn::ascend
