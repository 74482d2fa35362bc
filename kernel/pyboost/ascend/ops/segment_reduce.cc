#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SegmentReduceAscendCustomize(const Call &call) { RunOnAscend<SegmentReduce>(call); }

}  // namespace gnn::pyboost
