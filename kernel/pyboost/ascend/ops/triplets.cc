#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void TripletsAscendCustomize(Call &call) { RunOnAscend<Triplets>(call); }

}  // namespace gnn::pyboost
