#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void GraclusClusterAscendCustomize(Call &call) { RunOnAscend<GraclusCluster>(call); }

}  // namespace gnn::pyboost
