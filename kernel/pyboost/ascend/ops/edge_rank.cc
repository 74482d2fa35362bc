#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void EdgeRankAscendCustomize(Call &call) { RunOnAscend<EdgeRank>(call); }

}  // namespace gnn::pyboost
