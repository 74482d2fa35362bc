#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SampleNeighborsAscendCustomize(Call &call) { RunOnAscend<SampleNeighbors>(call); }

}  // namespace gnn::pyboost
