// ReduceRuns for a source that has to come from memory.
//
// A core reads several distant streams faster than one, as long as no software prefetch disturbs its own. So the
// quarters of a tile are reduced side by side. To even them out, long runs are cut into pieces, which depend on the
// run's length alone: its bits do not depend on the tile that it falls in.
#pragma once

#include "kernel/cpu/engine/tiles.h"
#include "kernel/cpu/simd/reducer.h"

namespace gnn::cpu::GNN_ISA {

// Whether it pays, for consecutive rows with no weights and no args. ReduceDense keeps memory busy by itself with
// AVX-512, and with Intel's PrefetchStream; narrower vectors have not been measured.
inline bool SuitsQuarters(const Matrix &source, Reduce reduce) {
  return kVectorBytes == 32 && kCore != Core::kIntel && source.end - source.data >= 2 * kStreamingBytes &&
         source.IsDense() && IsFloat(source.dtype) && reduce != Reduce::kMul &&
         source.RowBytes() >= (source.element_bytes == 2 ? 4 : 2) * kCacheLine;
}

// Tiles whose quarters are long enough to be streams.
Tiling QuartersTiling(const Segments &segments, int64_t width);

// The elements of scratch that ReduceQuarters needs.
int64_t QuartersScratch(const Tiling &tiling, int64_t width);

// `values` is [runs, width], and is written exactly.
template <class A>
void ReduceQuarters(Reduce reduce, const Tile &tile, const Matrix &source, A empty, A *values, A *scratch);

}  // namespace gnn::cpu::GNN_ISA
