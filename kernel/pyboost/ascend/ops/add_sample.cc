#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void AddSampleAscendCustomize(Call &call) { RunOnAscend<AddSample>(call); }

}  // namespace gnn::pyboost
