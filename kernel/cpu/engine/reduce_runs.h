// The inner loop of every reduction: one result row for each run of a tile, accumulated in registers.
#pragma once

#include "kernel/cpu/engine/run_output.h"
#include "kernel/cpu/engine/tiles.h"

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

// Whether RunOutput::stream may be rows of `out`, when there are no args. `is_plain` is for consecutive rows with no
// weights.
bool CanStreamRuns(Reduce reduce, const Matrix &source, bool is_plain, int64_t heads, const Matrix &out);

template <class A>
void ReduceRuns(Reduce reduce, const Tile &tile, const RunInput<A> &input, const RunOutput<A> &output);

// The same over a Buffer of [positions, width], where an empty run gives the reduction's identity.
template <class A>
void ReduceRuns(Reduce reduce, const Tile &tile, const A *rows, int64_t width, A *values) {
  const RunInput<A> input{Matrix::Scratch(rows, tile.Positions(), width), {0, tile.Positions()}};
  ReduceRuns<A>(reduce, tile, input, {reduce == Reduce::kSum ? A{0} : Identity<A>(reduce), values});
}

}  // namespace gnn::cpu::GNN_ISA
