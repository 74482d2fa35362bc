#include "kernel/common/ops/csr_transpose.h"

#include "kernel/ascend/stages/check.h"
#include "kernel/ascend/stages/transpose.h"

namespace gnn::ascend {

void Enqueue(const CsrTranspose &op, Job &job) {
  const Segments graph = CheckGraph(job, op.indptr, op.indices, op.num_cols);
  Transpose(job, graph, IndexOf(op.indices), op.num_cols, IndexOf(op.t_indptr), IndexOf(op.t_indices),
            IndexOf(op.t_perm));
}

GNN_ASCEND_OP(CsrTranspose);

}  // namespace gnn::ascend
