#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void CellSearchAscendCustomize(Call &call) { RunOnAscend<CellSearch>(call); }

}  // namespace gnn::pyboost
