#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SegmentGatherAscendCustomize(const Call &call) { RunOnAscend<SegmentGather>(call); }

}  // namespace gnn::pyboost
