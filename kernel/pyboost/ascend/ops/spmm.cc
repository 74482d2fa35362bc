#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SpmmAscendCustomize(const Call &call) { RunOnAscend<Spmm>(call); }

}  // namespace gnn::pyboost
