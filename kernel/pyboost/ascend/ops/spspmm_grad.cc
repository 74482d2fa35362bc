#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SpspmmGradAscendCustomize(Call &call) { RunOnAscend<SpspmmGrad>(call); }

}  // namespace gnn::pyboost
