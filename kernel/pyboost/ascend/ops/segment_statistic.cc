#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SegmentStatisticAscendCustomize(const Call &call) { RunOnAscend<SegmentStatistic>(call); }

}  // namespace gnn::pyboost
