#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void NegativeSamplingAscendCustomize(Call &call) { RunOnAscend<NegativeSampling>(call); }

}  // namespace gnn::pyboost
