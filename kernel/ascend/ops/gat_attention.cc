#include "kernel/common/ops/gat_attention.h"

#include "kernel/ascend/stages/check.h"
#include "kernel/ascend/stages/fold.h"

namespace gnn::ascend {

void Enqueue(const GatAttention &op, Job &job) {
  job.RequireDType("x", op.x);
  Fold fold{};
  fold.segments = CheckGraph(job, op.indptr, op.indices, op.x.shape[0]);
  if (op.out.Count() == 0) return;

  fold.kind = FoldKind::kAttention;
  fold.src = MatrixOf(op.x);
  fold.rows = Shared(IndexOf(op.indices));
  fold.weight = MatrixOf(op.edge_scale);
  fold.score_src = MatrixOf(op.score_src);
  fold.score_dst = MatrixOf(op.score_dst);
  fold.negative_slope = static_cast<float>(op.negative_slope);
  fold.out[0] = MatrixOf(op.out);
  Enqueue(fold, job);
}

GNN_ASCEND_OP(GatAttention);

}  // namespace gnn::ascend
