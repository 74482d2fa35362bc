// What the shape rules and kernels of the samples of several hops share on the host.
#pragma once

#include <algorithm>

#include "kernel/common/ops/neighbor_sample.h"
#include "kernel/common/ops/selective_sample.h"

namespace gnn {

inline int64_t FanoutsOfHop(const SelectiveSample &op) { return std::max<int64_t>(op.num_types, 1); }
inline int64_t HopsOf(const SelectiveSample &op) {
  return static_cast<int64_t>(op.num_neighbors.size()) / FanoutsOfHop(op);
}
inline const OptionalArray &TimesOf(const SelectiveSample &op) { return op.node_time ? op.node_time : op.edge_time; }

template <class From, class To>
void CopyResults(const From &from, To &to) {
  to.row = from.row;
  to.col = from.col;
  to.node_id = from.node_id;
  to.edge_id = from.edge_id;
  to.nodes_per_hop = from.nodes_per_hop;
  to.edges_per_hop = from.edges_per_hop;
}

inline SelectiveSample AsSelective(const NeighborSample &plain) {
  SelectiveSample op;
  op.indptr = plain.indptr;
  op.indices = plain.indices;
  op.seeds = plain.seeds;
  op.seed = plain.seed;
  op.weight = plain.weight;
  op.num_neighbors = plain.num_neighbors;
  op.replace = plain.replace;
  op.node_size = plain.node_size;
  op.edge_size = plain.edge_size;
  op.caller = plain.caller;
  CopyResults(plain, op);
  return op;
}

}  // namespace gnn
