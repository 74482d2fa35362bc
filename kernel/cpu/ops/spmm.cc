#include "kernel/common/ops/spmm.h"

#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/reduce/neighbors.h"

namespace gnn::cpu::GNN_ISA {

GNN_CPU_KERNEL(Spmm, op) { ReduceNeighbors(op, {}); }

}  // namespace gnn::cpu::GNN_ISA
