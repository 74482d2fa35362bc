#include "kernel/common/ops/spmm.h"

#include "kernel/ascend/stages/check.h"
#include "kernel/ascend/stages/fold.h"
#include "kernel/ascend/stages/spread.h"
#include "kernel/ascend/stages/transpose.h"
#include "kernel/common/transposed.h"

namespace gnn::ascend {

namespace {

// Each row over the size of its segment, in float32.
Matrix OverDegrees(Job &job, const Matrix &rows, const Segments &graph) {
  Spread spread{};
  spread.formula = Formula::kMean;
  spread.segments = graph;
  spread.is_per_segment = true;
  AddOperand(spread, rows, By::kSegment);
  spread.out = job.NewMatrix(DType::kFloat32, 1, rows.rows, rows.features);
  Enqueue(spread, job);
  return spread.out;
}

// Makes `fold`, which is over the graph, run over its transpose.
void UseTranspose(const Spmm &op, Job &job, Fold &fold) {
  const Segments graph = fold.segments;
  const Transposed transposed = TransposeOf(job, graph, op.indices, *op.transpose_to, op.t_indptr, op.t_indices,
                                            op.t_perm, /*has_sound_offsets=*/true);
  fold.segments = transposed.segments;
  fold.rows = Shared(transposed.rows);
  if (HasTransposedWeight(op)) {
    fold.weight = MatrixOf(op.t_perm);
  } else {
    fold.weight_rows = Shared(transposed.order);
  }
  if (op.reduce == Reduce::kMean) fold.src = OverDegrees(job, fold.src, graph);
  fold.kind = FoldKind::kSum;
}

}  // namespace

void Enqueue(const Spmm &op, Job &job) {
  job.RequireDType("x", op.x);
  Fold fold{};
  fold.segments = CheckGraph(job, op.indptr, op.indices, op.transpose_to.value_or(op.x.shape[0]),
                             op.transpose_to ? op.t_indptr : std::nullopt);
  fold.kind = FoldKindOf(op.reduce, op.with_arg);
  fold.src = MatrixOf(op.x);
  fold.rows = Shared(IndexOf(op.indices));
  fold.weight = MatrixOf(op.weight);
  fold.out[0] = MatrixOf(op.out);
  if (op.with_arg) fold.out[1] = MatrixOf(op.arg);
  if (op.transpose_to) UseTranspose(op, job, fold);
  if (op.out.Count() > 0) Enqueue(fold, job);
}

GNN_ASCEND_OP(Spmm);

}  // namespace gnn::ascend
