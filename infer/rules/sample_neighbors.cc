#include "kernel/common/ops/sample_neighbors.h"

#include "infer/rules/graphs.h"

namespace gnn {

void SampleNeighbors::Infer() {
  const Checker check(caller);
  const GraphSize graph = CheckGraph(check, indptr, indices);
  check.Index("nodes", nodes);
  check.Rank("nodes", nodes, 1, 1);
  check.Seed(seed);
  if (weight) check.Float("weight", *weight);
  if (weight) check.HasShape("weight", *weight, {graph.edges});
  check.Require(fanout >= -1 || fanout == kAnyValue, "fanout = ", fanout, " is negative, and only -1 takes all");
  if (size) check.Size("size", *size);
  check.Holds("indptr", indptr.dtype, AsLength(size));
  const int64_t rows = LengthOf(nodes, 0);
  check.Output(out_indptr, indptr.dtype, {IsKnown(rows) ? rows + 1 : kAnyLength});
  check.Output(out_indices, indices.dtype, {AsLength(size)});
  check.Output(edge_id, indptr.dtype, {AsLength(size)});
}

}  // namespace gnn
