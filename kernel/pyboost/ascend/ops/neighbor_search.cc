#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void NeighborSearchAscendCustomize(Call &call) { RunOnAscend<NeighborSearch>(call); }

}  // namespace gnn::pyboost
