#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void EdgeProductAscendCustomize(Call &call) { RunOnAscend<EdgeProduct>(call); }

}  // namespace gnn::pyboost
