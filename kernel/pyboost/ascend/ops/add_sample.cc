#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void AddSampleAscendCustomize(const Call &call) { RunOnAscend<AddSample>(call); }

}  // namespace gnn::pyboost
