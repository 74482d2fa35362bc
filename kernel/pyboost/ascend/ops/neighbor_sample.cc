#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void NeighborSampleAscendCustomize(Call &call) { RunOnAscend<NeighborSample>(call); }

}  // namespace gnn::pyboost
