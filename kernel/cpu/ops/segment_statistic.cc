#include "kernel/common/ops/segment_statistic.h"

#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/statistics/statistics.h"
#include "kernel/cpu/engine/statistics/table_softmax.h"

namespace gnn::cpu::GNN_ISA {

GNN_CPU_KERNEL(SegmentStatistic, op) {
  const Grouping grouping = op.Problem();
  if (TryTableSoftmax(op, grouping)) return;
  const bool is_std = op.kind == Statistic::kStd || op.kind == Statistic::kStdBiased;
  const auto run = is_std ? RunStd : op.kind == Statistic::kProdOthers ? RunProdOthers : RunSoftmax;
  ForEachLane(grouping, op.index, op.caller, NeedOf(op.kind), [&](int64_t lane, const Segments &segments) {
    const Matrix out(op.out, grouping, lane, IsPerSegment(op.kind) ? grouping.segments : grouping.length);
    if (!IsPerSegment(op.kind)) ZeroOutside(segments, out, grouping.length);
    run({op.kind, Matrix(op.src, grouping, lane, grouping.length), {}, out}, segments);
  });
}

}  // namespace gnn::cpu::GNN_ISA
