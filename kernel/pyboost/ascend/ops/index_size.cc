#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void IndexSizeAscendCustomize(Call &call) { RunOnAscend<IndexSize>(call); }

}  // namespace gnn::pyboost
