#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SddmmAscendCustomize(const Call &call) { RunOnAscend<Sddmm>(call); }

}  // namespace gnn::pyboost
