#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void CooToCsrAscendCustomize(Call &call) { RunOnAscend<CooToCsr>(call); }

}  // namespace gnn::pyboost
