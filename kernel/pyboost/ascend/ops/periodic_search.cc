#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void PeriodicSearchAscendCustomize(Call &call) { RunOnAscend<PeriodicSearch>(call); }

}  // namespace gnn::pyboost
