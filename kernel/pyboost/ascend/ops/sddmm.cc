#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SddmmAscendCustomize(Call &call) { RunOnAscend<Sddmm>(call); }

}  // namespace gnn::pyboost
