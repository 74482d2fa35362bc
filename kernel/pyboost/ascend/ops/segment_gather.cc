#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SegmentGatherAscendCustomize(Call &call) { RunOnAscend<SegmentGather>(call); }

}  // namespace gnn::pyboost
