#include "kernel/common/ops/neighbor_sample.h"

#include "infer/rules/graphs.h"

namespace gnn {

void NeighborSample::Infer() {
  const Checker check(caller);
  const GraphSize graph = CheckGraph(check, indptr, indices);
  check.Index("seeds", seeds);
  check.Rank("seeds", seeds, 1, 1);
  check.Seed(seed);
  if (weight) check.Float("weight", *weight);
  if (weight) check.HasShape("weight", *weight, {graph.edges});
  const auto hops = static_cast<int64_t>(num_neighbors.size());
  for (int64_t hop = 0; hop < hops; ++hop) {
    const int64_t fanout = num_neighbors[hop];
    check.Require(fanout >= -1 || fanout == kAnyValue, "num_neighbors[", hop, "] = ", fanout,
                  " is negative, and only -1 takes all");
  }
  if (node_size) check.Size(node_size == edge_size ? "size" : "size[0]", *node_size);
  if (edge_size) check.Size("size[1]", *edge_size);
  check.Holds("indptr", indptr.dtype, AsLength(edge_size));
  check.Holds("indptr", indptr.dtype, graph.rows);
  check.Holds("indices", indices.dtype, graph.rows);
  check.Output(row, indices.dtype, {AsLength(edge_size)});
  check.Output(col, indices.dtype, {AsLength(edge_size)});
  check.Output(node_id, indices.dtype, {AsLength(node_size)});
  check.Output(edge_id, indptr.dtype, {AsLength(edge_size)});
  check.Output(nodes_per_hop, indptr.dtype, {hops + 1});
  check.Output(edges_per_hop, indptr.dtype, {hops});
}

}  // namespace gnn
