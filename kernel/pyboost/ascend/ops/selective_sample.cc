#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SelectiveSampleAscendCustomize(Call &call) { RunOnAscend<SelectiveSample>(call); }

}  // namespace gnn::pyboost
