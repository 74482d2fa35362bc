#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void GatAttentionAscendCustomize(const Call &call) { RunOnAscend<GatAttention>(call); }

}  // namespace gnn::pyboost
