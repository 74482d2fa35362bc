// A scatter of narrow rows, straight into tables. Sorting the index first would cost more than the reduction.
#pragma once

#include "kernel/common/ops/segment_reduce.h"
#include "kernel/cpu/simd/vec.h"

namespace gnn::cpu::GNN_ISA {

// Returns false, having done nothing, for a scatter that is better sorted.
bool TryNarrowScatter(const SegmentReduce &op, const Grouping &grouping);

}  // namespace gnn::cpu::GNN_ISA
