#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SpmmAscendCustomize(Call &call) { RunOnAscend<Spmm>(call); }

}  // namespace gnn::pyboost
