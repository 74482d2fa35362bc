// A scatter that reads its rows in order and folds each into a table with a row per segment.
#pragma once

#include "kernel/common/ops/segment_reduce.h"
#include "kernel/cpu/simd/vec.h"

namespace gnn::cpu::GNN_ISA {

// False for a scatter that is better served by sorting its index: one of long rows.
bool SuitsTables(const Grouping &grouping);

// Returns false, having done nothing, for a reduction that tables do not suit.
bool TryTableScatter(const SegmentReduce &op, const Grouping &grouping);

}  // namespace gnn::cpu::GNN_ISA
