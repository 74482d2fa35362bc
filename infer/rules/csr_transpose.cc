#include "kernel/common/ops/csr_transpose.h"

#include "infer/rules/graphs.h"

namespace gnn {

void CsrTranspose::Infer() {
  const Checker check(caller);
  const GraphSize graph = CheckGraph(check, indptr, indices);
  check.Holds("indptr", indptr.dtype, graph.edges);
  check.Holds("indices", indices.dtype, graph.rows);
  check.Output(t_indptr, indptr.dtype, OffsetsShape(check, "num_cols", num_cols));
  check.Output(t_indices, indices.dtype, {graph.edges});
  check.Output(t_perm, indptr.dtype, {graph.edges});
}

}  // namespace gnn
