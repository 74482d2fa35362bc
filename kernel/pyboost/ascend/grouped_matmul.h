// CANN's aclnnGroupedMatmulV4, as the kernels' Cube (kernel/ascend/launch.h).
#pragma once

#include "kernel/ascend/launch.h"

namespace gnn::pyboost {

// Empty if this installation of CANN lacks the operator.
ascend::Cube FindCube();

}  // namespace gnn::pyboost
