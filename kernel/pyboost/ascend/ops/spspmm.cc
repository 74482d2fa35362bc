#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SpspmmAscendCustomize(Call &call) { RunOnAscend<Spspmm>(call); }

}  // namespace gnn::pyboost
