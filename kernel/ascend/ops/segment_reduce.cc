#include "kernel/common/ops/segment_reduce.h"

#include "kernel/ascend/stages/fold.h"

namespace gnn::ascend {

void Enqueue(const SegmentReduce &op, Job &job) {
  job.RequireDType("src", op.src);
  Grouped grouped = CheckGrouping(job, op.Problem(), op.index, "src");
  if (op.out.Count() == 0) return;
  BuildOffsets(job, grouped);

  Fold fold = FoldOf(FoldKindOf(op.reduce, op.with_arg), grouped, op.src);
  if (op.optional_out) fold.start = grouped.PerSegment(*op.optional_out);
  fold.out[0] = grouped.PerSegment(op.out);
  if (op.with_arg) fold.out[1] = grouped.PerSegment(op.arg);
  Enqueue(fold, job);
}

GNN_ASCEND_OP(SegmentReduce);

}  // namespace gnn::ascend
