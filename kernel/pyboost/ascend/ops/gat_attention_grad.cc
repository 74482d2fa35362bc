#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void GatAttentionGradAscendCustomize(Call &call) { RunOnAscend<GatAttentionGrad>(call); }

}  // namespace gnn::pyboost
