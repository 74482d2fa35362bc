#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void PaddedSearchAscendCustomize(Call &call) { RunOnAscend<PaddedSearch>(call); }

}  // namespace gnn::pyboost
