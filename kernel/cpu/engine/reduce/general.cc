// Loop::kGeneral.
#include "kernel/cpu/engine/reduce/runs.h"
#include "kernel/cpu/engine/rows/prefetch.h"
#include "kernel/cpu/engine/rows/row_stream.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// Some columns of some runs of a tile.
template <class A>
struct Pass {
  Reduce reduce;
  const Tile &tile;
  const RunInput<A> &input;
  const RunOutput<A> &output;
  int64_t first_run, last_run, column;
};

// Writes rows of kVectors, the last of which is moved back to end with the row, from `column` on.
template <class T, Reduce kReduce, int kVectors, bool kMayStream>
class RunWriter {
  using A = Acc<T>;

 public:
  RunWriter(const RunOutput<A> &output, Reduce reduce, int64_t width, int64_t column, int64_t last)
      : values_(output.values + column),
        width_(width),
        last_(last),
        is_streamed_(kMayStream && output.stream != nullptr),
        is_mean_(reduce == Reduce::kMean),
        stream_(reinterpret_cast<T *>(output.stream), width) {}

  // Of a run of `length`. Streamed runs come in order.
  GNN_INLINE void Write(int64_t run, int64_t length, Vec<A> (&row)[kVectors]) {
    if constexpr (kMayStream) {
      if (is_streamed_) {
        if (kReduce == Reduce::kSum && is_mean_)
          Unroll<kVectors>([&](auto j) GNN_LAMBDA { row[j] /= static_cast<A>(std::max<int64_t>(length, 1)); });
        return stream_.Append(row);
      }
    }
    Unroll<kVectors>(
        [&](auto j) GNN_LAMBDA { Store(values_ + run * width_ + (j + 1 < kVectors ? j * kLanes<A> : last_), row[j]); });
  }

  GNN_INLINE void Close() {
    if constexpr (kMayStream) {
      if (is_streamed_) stream_.Close();
    }
  }

 private:
  A *const values_;
  const int64_t width_, last_;
  const bool is_streamed_, is_mean_;
  RowStream<T> stream_;
};

// kVectors vectors of columns. A last one that would pass the row's end is moved back to overlap the one before it.
// With kNarrow the row is shorter than a vector, whose spare lanes hold garbage that the next run's result overwrites.
template <class T, Reduce kReduce, bool kArg, Weights kWeights, int kVectors, bool kNarrow = false>
void ReduceColumns(const Pass<Acc<T>> &pass) {
  using A = Acc<T>;
  constexpr int kWidth = kLanes<A>;
  const RunInput<A> &input = pass.input;
  const int64_t width = input.source.width, step = input.source.stride * sizeof(T), heads = input.heads;
  const int64_t column = pass.column;
  const int64_t last = kNarrow ? 0 : std::min<int64_t>((kVectors - 1) * kWidth, width - kWidth - column);
  const auto offset = [=](int j) GNN_LAMBDA { return j == kVectors - 1 ? last : int64_t{j} * kWidth; };

  const Matrix source = input.source.From(input.rows.first);
  const Rows rows = input.rows.picks ? input.rows : Rows{0, input.rows.count, Consecutive()};
  const T *const base = reinterpret_cast<const T *>(source.data) + column;
  const T *const end = reinterpret_cast<const T *>(source.end);
  const int32_t *const bounds = pass.tile.bounds;
  // The list of consecutive rows does not reach far enough ahead for a stream, so the rest of the way is added here.
  const int64_t lead = input.rows.picks ? 0 : std::max<int64_t>(kStreamAhead - kPickLead * step, 0);
  const PickPrefetch prefetch(source, rows, column * sizeof(T) + lead);
  const bool is_spread = kWeights == Weights::kNone && SpreadsStreams() && !input.rows.picks && source.IsDense();

  // Each vector's weights are loaded from its first head on, or all from the row's first.
  int64_t first_head[kVectors] = {};
  Vec<Int<A>> lane_heads[kVectors] = {};
  if constexpr (kWeights >= Weights::kFewHeads) {
    const int64_t features = width / heads;
    for (int j = 0; j < kVectors; ++j) {
      int64_t head = (column + offset(j)) / features, feature = (column + offset(j)) % features;
      if constexpr (kWeights == Weights::kManyHeads) first_head[j] = head;
      for (int lane = 0; lane < kWidth; ++lane) {
        lane_heads[j][lane] = head - first_head[j];
        if (++feature == features) feature = 0, ++head;
      }
    }
  }

  const A *const weights = input.weights;
  const Mirror<A, kReduce> mirror(pass.reduce);
  const Vec<A> empty = mirror(Splat(pass.output.empty)), start = StartOf<A, kReduce>(empty);
  constexpr bool kMayStream = CanStream(kDTypeOf<T>, kReduce, kArg) && !kNarrow;
  RunWriter<T, kReduce, kVectors, kMayStream> writer(pass.output, pass.reduce, width, column, last);
  Int<A> *const args = kArg ? pass.output.args + column : nullptr;
  for (int64_t run = pass.first_run, runs = pass.last_run; run < runs; ++run) {
    const int64_t begin = bounds[run], stop = bounds[run + 1];
    const bool is_empty = IsExtremum(kReduce) && begin == stop;
    auto at = Splat(static_cast<Int<A>>(is_empty ? -1 : begin));
    Reducer<A, kReduce, kArg> reducers[kVectors];
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { reducers[j] = {is_empty ? empty : start, at}; });
    for (int64_t i = begin; i < stop; ++i, at += 1) {
      const auto *const row = reinterpret_cast<const T *>(reinterpret_cast<const char *>(base) + rows.picks[i] * step);
      constexpr int kBytes = kVectors * sizeof(Stored<T>);
      is_spread ? PrefetchSpread<kBytes>(row) : prefetch.Row<kBytes>(i);
      Unroll<kVectors>([&](auto j) GNN_LAMBDA {
        Vec<A> value;
        if constexpr (kNarrow) {
          value = LoadBefore(row, end);
        } else {
          value = Load(row + offset(j));
        }
        if constexpr (kWeights == Weights::kPerRow) value *= weights[i];
        if constexpr (kWeights == Weights::kFewHeads) value *= Permute(Load(weights + i * heads), lane_heads[j]);
        if constexpr (kWeights == Weights::kManyHeads)
          value *= Permute(Load(weights + i * heads + first_head[j]), lane_heads[j]);
        reducers[j].Add(mirror(value), at);
      });
    }
    Vec<A> results[kVectors];
    Unroll<kVectors>([&](auto j) GNN_LAMBDA {
      results[j] = OneNaN<A>(mirror(reducers[j].value));
      if constexpr (kArg) StoreAs(args + run * width + offset(j), reducers[j].arg);
    });
    writer.Write(run, stop - begin, results);
  }
  writer.Close();
}

// The loops of one kind, by their count of vectors: 0 is for narrow rows, and a count that is not built is null.
template <class A>
using Loops = std::array<void (*)(const Pass<A> &), VectorCounts::kMost + 1>;

template <class T, Reduce kReduce, bool kArg, Weights kWeights>
Loops<Acc<T>> BuiltLoops() {
  Loops<Acc<T>> loops{};
  loops[0] = ReduceColumns<T, kReduce, kArg, kWeights, 1, true>;
  Unroll<VectorCounts::kMost>([&](auto i) GNN_LAMBDA {
    if constexpr (CountsFor(kIsa, kDTypeOf<T>, kReduce, kWeights, kArg).Has(i + 1))
      loops[i + 1] = ReduceColumns<T, kReduce, kArg, kWeights, i + 1>;
  });
  return loops;
}

template <class T>
Loops<Acc<T>> LoopsFor(const ReductionPlan &plan) {
  if constexpr (!std::is_integral_v<T>) {
    if (plan.weights == Weights::kPerRow) return BuiltLoops<T, Reduce::kSum, false, Weights::kPerRow>();
    if (plan.weights == Weights::kFewHeads) return BuiltLoops<T, Reduce::kSum, false, Weights::kFewHeads>();
    if (plan.weights == Weights::kManyHeads) {
      return plan.with_arg ? BuiltLoops<T, Reduce::kMax, true, Weights::kManyHeads>()
                           : BuiltLoops<T, Reduce::kSum, false, Weights::kManyHeads>();
    }
  }
  if (plan.with_arg) return BuiltLoops<T, Reduce::kMax, true, Weights::kNone>();
  if (IsExtremum(plan.reduce)) return BuiltLoops<T, Reduce::kMax, false, Weights::kNone>();
  if (plan.reduce == Reduce::kMul) return BuiltLoops<T, Reduce::kMul, false, Weights::kNone>();
  return BuiltLoops<T, Reduce::kSum, false, Weights::kNone>();
}

}  // namespace

template <class A>
void ReduceGeneral(const ReductionPlan &plan, const Tile &tile, const RunInput<A> &input, const RunOutput<A> &output) {
  Loops<A> loops;
  WithRowType<A>(plan, [&](auto stored) { loops = LoopsFor<decltype(stored)>(plan); });
  Pass<A> pass{plan.reduce, tile, input, output, 0, tile.runs, 0};
  const int64_t width = input.source.width, vectors = width < kLanes<A> ? 0 : (width + kLanes<A> - 1) / kLanes<A>;
  if (vectors <= VectorCounts::kMost && loops[vectors] != nullptr) return loops[vectors](pass);

  const int64_t most_rows = kPassBytes / input.source.RowBytes();
  for (; pass.first_run < tile.runs; pass.first_run = pass.last_run) {
    pass.last_run = pass.first_run + 1;
    while (pass.last_run < tile.runs && tile.bounds[pass.last_run + 1] - tile.bounds[pass.first_run] <= most_rows)
      ++pass.last_run;
    for (int64_t done = 0, now; done < vectors; done += now) {
      now = std::min<int64_t>(vectors - done, VectorCounts::kMost);
      while (loops[now] == nullptr) --now;
      pass.column = done * kLanes<A>;
      loops[now](pass);
    }
  }
}

template void ReduceGeneral(const ReductionPlan &, const Tile &, const RunInput<float> &, const RunOutput<float> &);
template void ReduceGeneral(const ReductionPlan &, const Tile &, const RunInput<double> &, const RunOutput<double> &);
template void ReduceGeneral(const ReductionPlan &, const Tile &, const RunInput<int64_t> &, const RunOutput<int64_t> &);

}  // namespace gnn::cpu::GNN_ISA
