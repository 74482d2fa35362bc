// A segment reduction, with all that SegmentReduce and Spmm ask of one.
#pragma once

#include <optional>

#include "kernel/common/ops/segment_reduce.h"
#include "kernel/cpu/engine/segments.h"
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
  Matrix values = by_segment(op.out);
  // A source that outgrows the cache pushes the results out of it anyway.
  values.streaming |= values.is_large && op.src.Bytes() >= 2 * kStreamingBytes;
  return {op.reduce, values, op.optional_out ? by_segment(*op.optional_out) : Matrix(),
          op.with_arg ? by_segment(op.arg) : Matrix(), grouping.length};
}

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
};

void RunReduction(const Reduction &reduction, const Segments &segments);
// What RunReduction does for the mean of integers.
void RunIntegerMean(const Reduction &reduction, const Segments &segments);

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
