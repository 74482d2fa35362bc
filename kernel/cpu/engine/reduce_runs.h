// The inner loop of every reduction: one result row for each run of a tile, accumulated in registers.
#pragma once

#include "kernel/cpu/engine/tiles.h"
#include "kernel/cpu/simd/reducer.h"

namespace gnn::cpu::GNN_ISA {

template <class A>
struct RunInput {
  // Of a float dtype that accumulates in A, or of int64.
  Matrix source;
  // The row at each of the tile's positions.
  Rows rows;
  // [positions, heads] and readable for a vector more, or null. Each head takes an equal share of the columns.
  const A *weights = nullptr;
  int64_t heads = 1;
};

// `values` and `args` are [runs, width], and Buffers if a row is narrower than a vector. An empty run gives `empty`,
// which for a sum is a zero and for a product 1. `args`, which may be null unless there are weights to a min or max,
// gets each winner's position in the tile, or -1. A mean is left as its sum.
template <class A>
void ReduceRuns(Reduce reduce, const Tile &tile, const RunInput<A> &input, A empty, A *values, Int<A> *args);

// The same over a Buffer of [positions, width], where an empty run gives the reduction's identity.
template <class A>
void ReduceRuns(Reduce reduce, const Tile &tile, const A *rows, int64_t width, A *values) {
  const RunInput<A> input{Matrix::Scratch(rows, tile.Positions(), width), {0, tile.Positions()}};
  ReduceRuns<A>(reduce, tile, input, reduce == Reduce::kSum ? A{0} : Identity<A>(reduce), values, nullptr);
}

}  // namespace gnn::cpu::GNN_ISA
