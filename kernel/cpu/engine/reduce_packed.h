// ReduceRuns for consecutive rows that fill a vector evenly, several rows to a vector.
#pragma once

#include "kernel/cpu/engine/tiles.h"
#include "kernel/cpu/simd/reducer.h"

namespace gnn::cpu::GNN_ISA {

template <class A>
bool IsPackable(Reduce reduce, int64_t width) {
  return reduce != Reduce::kMul && (width == 1 || (sizeof(A) == 4 && width <= kLanes<A> && (width & (width - 1)) == 0));
}

// `source` starts at the tile's first row.
template <class A>
void ReducePacked(Reduce reduce, const Tile &tile, const Matrix &source, A empty, A *values, Int<A> *args);

}  // namespace gnn::cpu::GNN_ISA
