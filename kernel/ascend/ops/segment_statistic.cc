#include "kernel/common/ops/segment_statistic.h"

#include "kernel/ascend/stages/fold.h"
#include "kernel/ascend/stages/other_factors.h"
#include "kernel/ascend/stages/spread.h"

namespace gnn::ascend {

void Enqueue(const SegmentStatistic &op, Job &job) {
  job.RequireDType("src", op.src);
  Grouped grouped = CheckGrouping(job, op.Problem(), op.index, "src");
  if (op.out.Count() == 0) return;
  BuildOffsets(job, grouped, /*may_renumber=*/!IsPerSegment(op.kind));
  if (op.kind == Statistic::kProdOthers) return MultiplyOtherFactors(job, grouped, op.src, op.out);

  if (IsPerSegment(op.kind)) {
    Fold fold = FoldOf(op.kind == Statistic::kLogSumExp ? FoldKind::kLogSumExp : FoldKind::kStd, grouped, op.src);
    fold.correction = op.kind == Statistic::kStd ? 1 : 0;
    fold.out[0] = grouped.PerSegment(op.out);
    Enqueue(fold, job);
    return;
  }

  Spread spread = SpreadOf(op.kind == Statistic::kSoftmax ? Formula::kSoftmax : Formula::kLogSoftmax, grouped, op.out);
  AddOperand(spread, grouped.Positions(op.src), By::kPosition);
  AddFolded(spread, FoldOf(FoldKind::kExpSum, grouped, op.src), 2, job);
  Enqueue(spread, job);
}

GNN_ASCEND_OP(SegmentStatistic);

}  // namespace gnn::ascend
