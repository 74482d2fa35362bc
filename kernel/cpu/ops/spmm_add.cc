#include "kernel/common/ops/spmm_add.h"

#include "kernel/common/products/spmm_of.h"
#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/reduce/neighbors.h"

namespace gnn::cpu::GNN_ISA {

GNN_CPU_KERNEL(SpmmAdd, op) {
  Epilogue epilogue{MatrixOf(op.bias), op.relu};
  epilogue.addend = MatrixOf(op.addend);
  if (op.eps) epilogue.own = Matrix(op.x), epilogue.eps = Matrix(*op.eps);
  ReduceNeighbors(SpmmOf(op), epilogue);
}

}  // namespace gnn::cpu::GNN_ISA
