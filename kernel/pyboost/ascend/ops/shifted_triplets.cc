#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void ShiftedTripletsAscendCustomize(Call &call) { RunOnAscend<ShiftedTriplets>(call); }

}  // namespace gnn::pyboost
