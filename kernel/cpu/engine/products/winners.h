// The gradient of a min or a max for the neighbours' features, in time that does not grow with the rows' degrees.
#pragma once

#include "kernel/cpu/engine/graph/edges.h"
#include "kernel/cpu/simd/vec.h"

namespace gnn::cpu::GNN_ISA {

// Whether SumWinners can compute `op`, and is the quicker way to.
bool FollowsWinners(const EdgeProduct &op, const ProductSizes &sizes);
void SumWinners(const EdgeProduct &op, const ProductEdges &edges);

}  // namespace gnn::cpu::GNN_ISA
