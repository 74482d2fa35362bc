#include "kernel/common/ops/sample_neighbors.h"

#include "kernel/cpu/engine/drawing/row_sample.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu {

GNN_SCALAR_KERNEL(SampleNeighbors, op) {
  const SampledGraph graph(op);
  const Indices nodes(op.nodes, op.caller, "nodes");
  const RowSample sample(graph, nodes, op.fanout);
  if (!op.size) CheckHolds(op.caller, "indptr", op.indptr.dtype, sample.total());
  const Array edge_id = SizeResult(op.caller, op.edge_id, 0, sample.total());
  const Array neighbors = SizeResult(op.caller, op.out_indices, 0, sample.total());
  Indices(op.out_indptr).Visit([&](auto *offsets) {
    for (int64_t i = 0; i <= nodes.count; ++i) offsets[i] = sample.OffsetOf(i);
  });
  sample.Draw(0, INT64_MAX, {edge_id.data, neighbors.data, nullptr});
  PadSample(edge_id, sample.total());
  PadSample(neighbors, sample.total());
}

}  // namespace gnn::cpu
