// The softmax of an unsorted index, and its gradient, with no sort: one table scatter between two passes in order.
#pragma once

#include "kernel/common/ops/segment_statistic.h"
#include "kernel/common/ops/segment_statistic_grad.h"
#include "kernel/cpu/simd/vec.h"

namespace gnn::cpu::GNN_ISA {

// Each returns false, with the output unspecified, for a problem that it does not suit. That includes a softmax in
// which any segment needs a shift.
bool TryTableSoftmax(const SegmentStatistic &op, const Grouping &grouping);
bool TryTableSoftmaxGrad(const SegmentStatisticGrad &op, const Grouping &grouping);

}  // namespace gnn::cpu::GNN_ISA
