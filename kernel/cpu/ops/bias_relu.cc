#include "kernel/common/ops/bias_relu.h"

#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/rows/epilogue.h"

namespace gnn::cpu::GNN_ISA {

GNN_CPU_KERNEL(BiasRelu, op) {
  if (op.out.Count() == 0) return;
  FinishRows({MatrixOf(op.bias), op.relu, MatrixOf(op.gate)}, Matrix(op.x), op.x.shape[0], Matrix(op.out));
}

}  // namespace gnn::cpu::GNN_ISA
