#include "kernel/common/ops/segment_statistic_grad.h"

#include "kernel/ascend/stages/fold.h"
#include "kernel/ascend/stages/spread.h"

namespace gnn::ascend {

void Enqueue(const SegmentStatisticGrad &op, Job &job) {
  job.RequireDType("saved", op.saved);
  Grouped grouped = CheckGrouping(job, op.Problem(), op.index, "src");
  if (op.out.Count() == 0) return;
  BuildOffsets(job, grouped, /*may_renumber=*/!IsPerSegment(op.kind));

  Spread spread = SpreadOf(Formula::kZero, grouped, op.out);
  AddOperand(spread, grouped.Positions(op.saved), By::kPosition);
  if (op.kind == Statistic::kSoftmax) {
    spread.formula = Formula::kSoftmaxGrad;
    Fold products = FoldOf(FoldKind::kSum, grouped, op.saved);
    products.weight = grouped.Positions(op.grad);
    products.weight_rows = grouped.order;
    AddOperand(spread, products.weight, By::kPosition);
    AddFolded(spread, products, 1, job);
  } else if (op.kind == Statistic::kLogSoftmax) {
    spread.formula = Formula::kLogSoftmaxGrad;
    AddOperand(spread, grouped.Positions(op.grad), By::kPosition);
    AddFolded(spread, FoldOf(FoldKind::kSum, grouped, op.grad), 1, job);
    AddFolded(spread, FoldOf(FoldKind::kMax, grouped, op.saved), 1, job);
  } else if (op.kind == Statistic::kLogSumExp) {
    spread.formula = Formula::kLogSumExpGrad;
    AddFolded(spread, FoldOf(FoldKind::kExpSum, grouped, op.saved), 2, job);
    AddOperand(spread, grouped.PerSegment(op.grad), By::kSegment);
  } else {
    spread.formula = Formula::kStdGrad;
    Fold moments = FoldOf(FoldKind::kMoments, grouped, op.saved);
    moments.correction = op.kind == Statistic::kStd ? 1 : 0;
    AddFolded(spread, moments, 4, job);
    AddOperand(spread, grouped.PerSegment(op.grad), By::kSegment);
  }
  Enqueue(spread, job);
}

GNN_ASCEND_OP(SegmentStatisticGrad);

}  // namespace gnn::ascend
