#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void GridClusterAscendCustomize(Call &call) { RunOnAscend<GridCluster>(call); }

}  // namespace gnn::pyboost
