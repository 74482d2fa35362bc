#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void FpsAscendCustomize(Call &call) { RunOnAscend<Fps>(call); }

}  // namespace gnn::pyboost
