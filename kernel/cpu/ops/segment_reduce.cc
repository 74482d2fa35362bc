#include "kernel/common/ops/segment_reduce.h"

#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/reduction.h"
#include "kernel/cpu/engine/table_scatter.h"

namespace gnn::cpu::GNN_ISA {

GNN_CPU_KERNEL(SegmentReduce, op) {
  const Grouping grouping = op.Problem();
  if (TryTableScatter(op, grouping)) return;
  ForEachLane(grouping, op.index, op.caller, Need::kOffsetsAndOrder, [&](int64_t lane, const Segments &segments) {
    const auto by_segment = [&](const Array &array) { return Matrix(array, grouping, lane, grouping.segments); };
    RunReduction({Matrix(op.src, grouping, lane, grouping.length), OutputOf(op, grouping, by_segment)}, segments);
  });
}

}  // namespace gnn::cpu::GNN_ISA
