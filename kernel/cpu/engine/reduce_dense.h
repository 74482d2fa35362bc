// ReduceRuns for consecutive rows of at least a vector, with no weights and no args.
//
// They are read strictly in order, by a loop with nothing else in it: the fewer its instructions, the further ahead
// the core runs while it waits for memory.
#pragma once

#include "kernel/cpu/engine/tiles.h"
#include "kernel/cpu/simd/reducer.h"

namespace gnn::cpu::GNN_ISA {

template <class A>
bool SuitsDense(Reduce reduce, const Matrix &source) {
  return IsFloat(source.dtype) && source.IsDense() && reduce != Reduce::kMul && source.width >= kLanes<A>;
}

// `source` starts at the tile's first row. `values` is [runs, width], and is written exactly.
template <class A>
void ReduceDense(Reduce reduce, const Tile &tile, const Matrix &source, A empty, A *values);

// What the registers can hold.
constexpr int kMostStreamedVectors = kVectorBytes == 64 ? 16 : 12;

inline bool SuitsStreaming(Reduce reduce, const Matrix &source, const Matrix &out) {
  return source.dtype == DType::kFloat32 && SuitsDense<float>(reduce, source) && out.streaming && out.IsDense() &&
         source.width <= kMostStreamedVectors * kLanes<float> &&
         reinterpret_cast<uintptr_t>(out.data) % sizeof(float) == 0;
}

// The finished results, a mean's included, from the registers straight to memory. An empty run gives 0.
void StreamDense(Reduce reduce, const Tile &tile, const Matrix &source, float *out);

}  // namespace gnn::cpu::GNN_ISA
