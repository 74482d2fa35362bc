#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SegmentStatisticGradAscendCustomize(Call &call) { RunOnAscend<SegmentStatisticGrad>(call); }

}  // namespace gnn::pyboost
