#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void CooToCsrAscendCustomize(const Call &call) { RunOnAscend<CooToCsr>(call); }

}  // namespace gnn::pyboost
