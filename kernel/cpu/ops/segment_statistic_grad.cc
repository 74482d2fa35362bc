#include "kernel/common/ops/segment_statistic_grad.h"

#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/statistics/statistics.h"
#include "kernel/cpu/engine/statistics/table_softmax.h"

namespace gnn::cpu::GNN_ISA {

GNN_CPU_KERNEL(SegmentStatisticGrad, op) {
  const Grouping grouping = op.Problem();
  if (TryTableSoftmaxGrad(op, grouping)) return;
  const auto run = !IsPerSegment(op.kind) ? RunSoftmaxGrad : op.kind == Statistic::kLogSumExp ? RunSoftmax : RunStd;
  ForEachLane(grouping, op.index, op.caller, NeedOf(op.kind), [&](int64_t lane, const Segments &segments) {
    const Matrix grad(op.grad, grouping, lane, IsPerSegment(op.kind) ? grouping.segments : grouping.length);
    const Matrix out(op.out, grouping, lane, grouping.length);
    ZeroOutside(segments, out, grouping.length);
    run({op.kind, Matrix(op.saved, grouping, lane, grouping.length), grad, out}, segments);
  });
}

}  // namespace gnn::cpu::GNN_ISA
