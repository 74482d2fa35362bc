#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void GatAttentionAscendCustomize(Call &call) { RunOnAscend<GatAttention>(call); }

}  // namespace gnn::pyboost
