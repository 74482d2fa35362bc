#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SegmentStatisticAscendCustomize(Call &call) { RunOnAscend<SegmentStatistic>(call); }

}  // namespace gnn::pyboost
