#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void EdgeIndexToCsrAscendCustomize(Call &call) { RunOnAscend<EdgeIndexToCsr>(call); }

}  // namespace gnn::pyboost
