// The primitives of stored MindIR as the ones with more arguments, whose shape rules and kernels they share.
#pragma once

#include "kernel/common/ops/cell_search.h"
#include "kernel/common/ops/fps.h"
#include "kernel/common/ops/neighbor_search.h"
#include "kernel/common/ops/padded_fps.h"
#include "kernel/common/ops/padded_search.h"
#include "kernel/common/ops/periodic_search.h"

namespace gnn {

inline PaddedSearch Completed(const NeighborSearch &op) {
  return {op.x,      op.y,    op.batch_x,    op.batch_y, op.k,  op.r_bits, op.loop,
          op.cosine, op.flip, op.is_nearest, op.size,    false, op.caller, op.out};
}

inline CellSearch Completed(const PeriodicSearch &op) {
  return {op.pos,  op.cell, op.batch, {},        op.r_bits,     op.periodic, op.k,
          op.size, false,   false,    op.caller, op.edge_index, op.shifts};
}

inline PaddedFps Completed(const Fps &op) {
  return {op.x, op.batch, op.seed, op.numerator, op.denominator, op.count, op.size, false, op.caller, op.out};
}

}  // namespace gnn
