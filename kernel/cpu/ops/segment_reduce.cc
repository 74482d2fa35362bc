#include "kernel/common/ops/segment_reduce.h"

#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/reduce/reduction.h"
#include "kernel/cpu/engine/reduce/table_scatter.h"

namespace gnn::cpu::GNN_ISA {

GNN_CPU_KERNEL(SegmentReduce, op) {
  const Grouping grouping = op.Problem();
  const ReductionPlan plan = PlanOf(op, grouping);
  if (plan.tables > 0) return RunTableScatter(plan, op, grouping);
  ForEachLane(grouping, op.index, op.caller, Need::kOffsetsAndOrder, [&](int64_t lane, const Segments &segments) {
    RunReduction(plan, LaneOf(op, grouping, lane), segments);
  });
}

}  // namespace gnn::cpu::GNN_ISA
