#pragma once

#include "kernel/common/ops/spmm.h"
#include "kernel/cpu/engine/rows/epilogue.h"

namespace gnn::cpu::GNN_ISA {

// Computes `op`, and applies `epilogue` to its result.
void ReduceNeighbors(const Spmm &op, const Epilogue &epilogue);

}  // namespace gnn::cpu::GNN_ISA
