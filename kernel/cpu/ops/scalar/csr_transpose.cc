#include "kernel/common/ops/csr_transpose.h"

#include <algorithm>

#include "kernel/cpu/engine/graph/transpose.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu {

GNN_SCALAR_KERNEL(CsrTranspose, op) {
  const Segments graph = GraphRows(op.indptr, op.indices, op.caller);
  const Transposed transposed{Indices(op.t_indptr), Indices(op.t_indices), Indices(op.t_perm)};
  Transpose(graph, Indices(op.indices, op.caller, "indices"), transposed);

  const int64_t inside = graph.End() - graph.Begin(), edges = op.indices.Count();
  transposed.rows.Visit([&](auto *rows) { std::fill(rows + inside, rows + edges, 0); });
  transposed.order.Visit([&](auto *order) {
    for (int64_t i = 0; i < edges - inside; ++i) order[inside + i] = i < graph.Begin() ? i : i + inside;
  });
}

}  // namespace gnn::cpu
