#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void PaddedFpsAscendCustomize(Call &call) { RunOnAscend<PaddedFps>(call); }

}  // namespace gnn::pyboost
