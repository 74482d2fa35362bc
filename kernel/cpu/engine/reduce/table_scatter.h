// A scatter that reads its rows in order and folds each into a table with a row per segment.
#pragma once

#include "kernel/common/ops/segment_reduce.h"
#include "kernel/cpu/engine/plan/plan.h"

namespace gnn::cpu::GNN_ISA {

// Loop::kTable and Loop::kElementSums.
void RunTableScatter(const ReductionPlan &plan, const SegmentReduce &op, const Grouping &grouping);

}  // namespace gnn::cpu::GNN_ISA
