#include "kernel/cpu/engine/reduce/neighbors.h"

#include "kernel/common/transposed.h"
#include "kernel/cpu/engine/graph/transpose.h"
#include "kernel/cpu/engine/reduce/reduction.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// One over the length of each row, which saves a division for each edge.
Buffer<float> Shares(const Segments &graph) {
  Buffer<float> shares(graph.Count());
  graph.offsets.Visit([to = shares.get(), count = graph.Count()](const auto *offsets) {
    for (int64_t i = 0; i < count; ++i) to[i] = 1 / static_cast<float>(offsets[i + 1] - offsets[i]);
  });
  return shares;
}

}  // namespace

void ReduceNeighbors(const Spmm &op, const Epilogue &epilogue) {
  const Segments graph = GraphRows(op.indptr, op.indices, op.caller);
  const Indices columns(op.indices, op.caller, "indices");
  const int64_t edges = columns.count, rows = op.x.shape[0];
  Reduction reduction{Matrix(op.x),
                      {op.reduce, OutputOfPicks(op.out), {}, op.with_arg ? OutputOfPicks(op.arg) : Matrix(), edges},
                      columns,
                      rows};
  if (op.weight) reduction.weights = Matrix(*op.weight);
  reduction.epilogue = epilogue;
  if (epilogue) reduction.output.values.streaming = false;
  const bool has_work = reduction.source.width > 0;
  if (!op.transpose_to)
    return has_work ? RunReduction(reduction.Plan(), reduction, graph) : CheckColumns(graph, columns, rows);

  Transposed transposed;
  OwnedIndices own_offsets, own_rows, own_order;
  if (op.t_indptr) {
    transposed = GivenTranspose(graph, columns, *op.t_indptr, *op.t_indices, *op.t_perm);
  } else {
    own_offsets = OwnedIndices(op.caller, *op.transpose_to + 1, edges);
    own_rows = OwnedIndices(op.caller, graph.End() - graph.Begin(), rows);
    own_order = OwnedIndices(op.caller, op.weight ? own_rows.count : 0, edges);
    transposed = {own_offsets, own_rows, own_order};
    Transpose(graph, columns, transposed);
  }
  reduction.sources = transposed.rows;
  if (HasTransposedWeight(op)) {
    reduction.weights = Matrix(*op.t_perm);
  } else {
    reduction.weight_order = transposed.order, reduction.weight_rows = edges;
  }
  Buffer<float> shares;
  if (op.reduce == Reduce::kMean) {
    reduction.output.reduce = Reduce::kSum;
    if (op.weight || op.x.dtype == DType::kFloat64) {
      reduction.source_lengths = graph.offsets;
    } else {
      shares = Shares(graph);
      reduction.weights = ScratchMatrix(shares.get(), rows, 1);
      reduction.weight_order = transposed.rows, reduction.weight_rows = rows;
    }
  }
  if (has_work) RunReduction(reduction.Plan(), reduction, {transposed.offsets});
}

}  // namespace gnn::cpu::GNN_ISA
