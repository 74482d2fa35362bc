#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void PickAscendCustomize(Call &call) { RunOnAscend<Pick>(call); }

}  // namespace gnn::pyboost
