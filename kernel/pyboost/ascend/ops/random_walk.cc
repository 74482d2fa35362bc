#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void RandomWalkAscendCustomize(Call &call) { RunOnAscend<RandomWalk>(call); }

}  // namespace gnn::pyboost
