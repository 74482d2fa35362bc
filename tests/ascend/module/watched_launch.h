// Included ahead of kernel/pyboost/ascend, whose calls of the template Launch then prefer these overloads. When the
// stream reaches the op, they tell the model which memory it may touch, and then call the template.
#pragma once

#include "generated/ops.h"
#include "kernel/ascend/launch.h"

namespace gnn::ascend {

#define GNN_DECLARE(Op, Primitive, Dispatch) \
  void Launch(const Op &op, const Device &device, void *stream, void *workspace, void *status);
GNN_FOR_EACH_ASCEND_OP(GNN_DECLARE)
#undef GNN_DECLARE

}  // namespace gnn::ascend
