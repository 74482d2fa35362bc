#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void TensorProductAscendCustomize(Call &call) { RunOnAscend<TensorProduct>(call); }

}  // namespace gnn::pyboost
