#include "kernel/pyboost/ascend/customize.h"

namespace gnn::pyboost {

void CsrTransposeAscendCustomize(Call &call) { RunOnAscend<CsrTranspose>(call); }

}  // namespace gnn::pyboost
