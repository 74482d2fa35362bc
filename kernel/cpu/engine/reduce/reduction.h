// A segment reduction, with all that SegmentReduce and Spmm ask of one.
#pragma once

#include <optional>

#include "kernel/common/ops/segment_reduce.h"
#include "kernel/cpu/engine/index/tiles.h"
#include "kernel/cpu/engine/plan/plan.h"
#include "kernel/cpu/engine/rows/epilogue.h"
#include "kernel/cpu/simd/reducer.h"

namespace gnn::cpu::GNN_ISA {

// Where a reduction's results go.
struct ReductionOutput {
  Reduce reduce;
  Matrix values;
  // Either may be absent.
  Matrix start, args;
  // The arg of a result that no position won.
  int64_t no_arg;

  // What an empty segment reduces to, before `start` is folded in.
  template <class A>
  A Empty() const {
    return start || reduce == Reduce::kMul ? Identity<A>(reduce) : A{0};
  }
};

// The output of `op`, where by_segment(array) gives the part of an array that is being computed.
template <class BySegment>
ReductionOutput OutputOf(const SegmentReduce &op, const Grouping &grouping, BySegment by_segment) {
  return {op.reduce, by_segment(op.out), op.optional_out ? by_segment(*op.optional_out) : Matrix(),
          op.with_arg ? by_segment(op.arg) : Matrix(), grouping.length};
}

// An output whose rows are made of rows picked at random.
inline Matrix OutputOfPicks(const Array &array) {
  Matrix results(array);
  results.streaming = IsStreamedAfterPicks(results.bytes);
  return results;
}

// Computes a tile's rows into a Buffer of the accumulator's type, and returns it. Each task has its own.
using MakeRows = std::function<const void *(const Tile &)>;

struct Reduction {
  Matrix source;
  ReductionOutput output;

  // The row of `source` at each position, checked to be below source_rows. Without it, the Segments say.
  std::optional<Indices> sources = {};
  int64_t source_rows = 0;
  // One row of weights for each position, or for each entry of weight_order when there is one.
  Matrix weights = {};
  std::optional<Indices> weight_order = {};
  int64_t weight_rows = 0;
  // Offsets with a segment for each row of `source`. The row is divided by that segment's length.
  std::optional<Indices> source_lengths = {};
  // What an arg calls each position, if not by its own number.
  std::optional<Indices> arg_numbers = {};
  // For rows that are computed, not read. `source` then only describes them.
  std::function<MakeRows(const Tiling &)> new_maker = {};
  // For floats, and an output that is not streamed.
  Epilogue epilogue = {};

  int64_t Heads() const { return weights ? weights.width : source_lengths.has_value(); }
  // Whether the weights are floats that the very index of the sources picks.
  bool HasSourceWeights() const {
    return weights.dtype == DType::kFloat32 && weight_order && weight_order->data == sources->data &&
           weight_rows == source_rows && !source_lengths;
  }
  // `scatter` is the problem, if its index is unsorted.
  ReductionPlan Plan(const Grouping *scatter = nullptr) const {
    const bool is_listed = sources && sources->step == 1 && !sources->is_padded && !new_maker;
    return PlanReduction({output.reduce, source, output.values, sources || scatter, Heads(),
                          static_cast<bool>(output.args), static_cast<bool>(output.start), scatter, true, is_listed},
                         kIsa);
  }
};

// One lane of `op`.
inline Reduction LaneOf(const SegmentReduce &op, const Grouping &grouping, int64_t lane) {
  const auto by_segment = [&](const Array &array) { return Matrix(array, grouping, lane, grouping.segments); };
  return {Matrix(op.src, grouping, lane, grouping.length), OutputOf(op, grouping, by_segment)};
}

// One plan serves all lanes. With nothing to compute, it is a default one.
inline ReductionPlan PlanOf(const SegmentReduce &op, const Grouping &grouping) {
  if (grouping.Lanes() == 0 || grouping.features == 0) return {};
  return LaneOf(op, grouping, 0).Plan(grouping.layout == Layout::kScatter ? &grouping : nullptr);
}

// For a plan that takes runs, not tables.
void RunReduction(const ReductionPlan &plan, const Reduction &reduction, const Segments &segments);
// Loop::kExactMean, to which RunReduction hands over.
void RunExactMean(const Reduction &reduction, const Segments &segments, const Tiling &tiling);

// Folds `start`, which comes before every position, into `values`. Where it wins, a non-null `args` becomes -1.
template <class A, class Arg>
void FoldStart(Reduce reduce, const A *start, int64_t count, A *values, Arg *args) {
  WithReduce(reduce, [=](auto kind) {
    constexpr Reduce kReduce = decltype(kind)::value;
    if constexpr (IsExtremum(kReduce)) {
      for (int64_t i = 0; args != nullptr && i < count; ++i)
        args[i] = Beats<kReduce>(values[i], start[i]) ? args[i] : -1;
      for (int64_t i = 0; i < count; ++i) values[i] = Beats<kReduce>(values[i], start[i]) ? values[i] : start[i];
    } else {
      for (int64_t i = 0; i < count; ++i)
        values[i] = kReduce == Reduce::kMul ? start[i] * values[i] : start[i] + values[i];
    }
  });
}

}  // namespace gnn::cpu::GNN_ISA
