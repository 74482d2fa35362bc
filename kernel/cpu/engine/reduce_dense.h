// ReduceRuns for consecutive rows of at least a vector, with no weights and no args.
//
// They are read strictly in order, by a loop with nothing else in it: the fewer its instructions, the further ahead
// the core runs while it waits for memory.
#pragma once

#include "kernel/cpu/engine/run_output.h"
#include "kernel/cpu/engine/tiles.h"

namespace gnn::cpu::GNN_ISA {

template <class A>
bool SuitsDense(Reduce reduce, const Matrix &source) {
  return IsFloat(source.dtype) && reduce != Reduce::kMul && source.width >= kLanes<A>;
}

// The longest row whose results stay in registers. Fewer variants are built for the types that are seldom that wide.
constexpr int MostDenseVectors(int64_t element_bytes) {
  return element_bytes == 4 ? (kVectorBytes == 64 ? 16 : 12) : element_bytes == 2 ? 8 : 4;
}

// `source` starts at the tile's first row.
template <class A>
void ReduceDense(Reduce reduce, const Tile &tile, const Matrix &source, const RunOutput<A> &output);

}  // namespace gnn::cpu::GNN_ISA
