#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void SegmentTopkAscendCustomize(Call &call) { RunOnAscend<SegmentTopk>(call); }

}  // namespace gnn::pyboost
