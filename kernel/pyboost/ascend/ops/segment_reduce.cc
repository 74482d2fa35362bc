#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SegmentReduceAscendCustomize(Call &call) { RunOnAscend<SegmentReduce>(call); }

}  // namespace gnn::pyboost
