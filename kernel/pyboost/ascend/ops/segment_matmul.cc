#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SegmentMatmulAscendCustomize(Call &call) { RunOnAscend<SegmentMatmul>(call); }

}  // namespace gnn::pyboost
