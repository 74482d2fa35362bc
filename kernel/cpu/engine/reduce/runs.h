// The inner loops of every reduction: one result row for each run of a tile.
#pragma once

#include "kernel/cpu/engine/index/tiles.h"
#include "kernel/cpu/engine/plan/plan.h"
#include "kernel/cpu/engine/rows/copy.h"
#include "kernel/cpu/simd/reducer.h"

namespace gnn::cpu::GNN_ISA {

template <class A>
struct RunInput {
  // Of the plan's dtype.
  Matrix source;
  // The row at each of the tile's positions.
  Rows rows;
  // [positions, heads] and readable for a vector more, if the plan has weights. Each head takes an equal share of the
  // columns.
  const A *weights = nullptr;
  int64_t heads = 1;
};

template <class A>
struct RunOutput {
  // What an empty run gives, which for a sum is a zero and for a product 1.
  A empty;
  // [runs, width], and Buffers if a row is narrower than a vector. A mean is left as its sum. If the plan has args,
  // `args` gets each winner's position in the tile, or -1.
  A *values;
  Int<A> *args = nullptr;
  // With Sink::kStream, the output's rows for a tile of whole segments. They take the place of `values`.
  char *stream = nullptr;
};

template <class A>
void ReduceGeneral(const ReductionPlan &, const Tile &, const RunInput<A> &, const RunOutput<A> &);
// For the others, `source` starts at the tile's first row.
template <class A>
void ReduceWide(const ReductionPlan &, const Tile &, const Matrix &source, const RunOutput<A> &);
template <class A>
void ReducePacked(const ReductionPlan &, const Tile &, const Matrix &source, const RunOutput<A> &);

// `values` is written exactly, and `scratch` has QuartersScratch elements.
template <class A>
void ReduceQuarters(Reduce, const Tile &, const Matrix &source, A empty, A *values, A *scratch);
int64_t QuartersScratch(const Tiling &tiling, int64_t width);

// Every loop over runs but the quarters, which need scratch of their own.
template <class A>
void ReduceRuns(const ReductionPlan &plan, const Tile &tile, const RunInput<A> &input, const RunOutput<A> &output) {
  if (plan.loop == Loop::kPacked) return ReducePacked(plan, tile, input.source.From(input.rows.first), output);
  if constexpr (std::is_floating_point_v<A>) {
    if (plan.loop == Loop::kWide) return ReduceWide(plan, tile, input.source.From(input.rows.first), output);
  }
  ReduceGeneral(plan, tile, input, output);
}

// Reduces tile after tile of dense rows that are in the cache.
template <class A>
class ScratchReduction {
 public:
  // By default an empty run gives the reduction's identity, or +0 for a sum.
  ScratchReduction(Reduce reduce, int64_t width)
      : ScratchReduction(reduce, width, reduce == Reduce::kSum ? A{0} : Identity<A>(reduce)) {}
  ScratchReduction(Reduce reduce, int64_t width, A empty)
      : plan_(PlanScratch(reduce, kDTypeOf<A>, width, kIsa)), width_(width), empty_(empty) {}

  // `rows` is [positions, width] and readable for a vector more, and `values` a Buffer of [runs, width].
  void operator()(const Tile &tile, const A *rows, A *values) const {
    const int64_t count = tile.Positions();
    ReduceRuns<A>(plan_, tile, {ScratchMatrix(rows, count, width_), {0, count}}, {empty_, values});
  }

 private:
  ReductionPlan plan_;
  int64_t width_;
  A empty_;
};

// Calls body(T{}) with the C++ type of the rows that a loop reads. Small integers have been staged.
template <class A, class Body>
void WithRowType(const ReductionPlan &plan, Body &&body) {
  if constexpr (std::is_integral_v<A>) {
    body(A{});
  } else {
    WithStoredType<A>(plan.dtype, body);
  }
}

}  // namespace gnn::cpu::GNN_ISA
