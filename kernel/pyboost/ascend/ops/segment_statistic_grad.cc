#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SegmentStatisticGradAscendCustomize(const Call &call) { RunOnAscend<SegmentStatisticGrad>(call); }

}  // namespace gnn::pyboost
