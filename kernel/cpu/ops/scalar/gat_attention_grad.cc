#include "kernel/common/ops/gat_attention_grad.h"

#include "kernel/common/error.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu {

GNN_SCALAR_KERNEL(GatAttentionGrad, op) {
  FailValue(op.caller, "this gradient was made for Ascend. For CPU, differentiate the function again there");
}

}  // namespace gnn::cpu
