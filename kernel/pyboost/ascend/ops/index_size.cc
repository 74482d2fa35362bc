#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void IndexSizeAscendCustomize(const Call &call) { RunOnAscend<IndexSize>(call); }

}  // namespace gnn::pyboost
