#include "kernel/cpu/engine/reduce_runs.h"

#include "kernel/cpu/engine/reduce_dense.h"
#include "kernel/cpu/engine/reduce_packed.h"
#include "kernel/cpu/simd/rotated_rows.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// How a row's weights reach the lanes.
enum class Weights {
  kNone,
  kPerRow,
  kPerVector,  // no vector spans two heads
  kFewHeads,   // one vector holds a row's weights
  kPerLane,
};

// How a row's columns reach the lanes.
enum class Columns {
  kInOrder,  // a last vector that would pass the row's end is moved back to overlap the one before it
  kNarrow,   // the row is shorter than a vector, whose spare lanes hold garbage that the next run's result overwrites
  kRotated,  // by RotatedRows
};

template <class A>
struct Job {
  const Tile &tile;
  const RunInput<A> &input;
  const RunOutput<A> &output;
  bool is_mean;
  int64_t first_run, last_run;
};

// The most vectors of a row that one pass holds, with no args.
constexpr int MostVectors(int64_t element_bytes, bool has_heads) {
  return kVectorBytes == 64 && element_bytes == 4 && !has_heads ? 16 : 8;
}

// Passes over wide rows take this much at a time, so that memory is still read nearly in order.
constexpr int64_t kPassBytes = 32 << 10;

// The columns that LoadNarrow reads of a row of `width`. A vector as long as a cache line would nearly always touch
// a second one, so half of one is read where that is enough.
template <class T>
int64_t NarrowColumns(int64_t width) {
  return sizeof(Stored<T>) == kCacheLine && 2 * width <= kLanes<Acc<T>> ? kLanes<Acc<T>> / 2 : kLanes<Acc<T>>;
}

template <class T>
GNN_INLINE Vec<Acc<T>> LoadNarrow(const T *row, int64_t columns, const T *end) {
  T padded[kLanes<Acc<T>>];
  row = ReadableFrom(row, end, padded);
  if constexpr (sizeof(Stored<T>) == kCacheLine) {
    if (columns < kLanes<T>) return LoadHalf(row);
  }
  return Load(row);
}

// kVectors vectors of columns, from `column`.
template <class T, Reduce kReduce, bool kArg, Weights kWeights, int kVectors, Columns kColumns>
void ReduceColumns(const Job<Acc<T>> &job, int64_t column) {
  using A = Acc<T>;
  constexpr int kWidth = kLanes<A>;
  constexpr bool kNarrow = kColumns == Columns::kNarrow, kRotated = kColumns == Columns::kRotated;
  const RunInput<A> &input = job.input;
  const int64_t width = input.source.width, step = input.source.stride * sizeof(T), heads = input.heads;
  const int64_t last = kNarrow ? 0 : std::min<int64_t>((kVectors - 1) * kWidth, width - kWidth - column);
  const auto offset = [last](int j) GNN_LAMBDA { return j == kVectors - 1 ? last : int64_t{j} * kWidth; };

  const Rows rows = input.rows.picks ? input.rows : Rows{0, input.rows.count, Consecutive()};
  const T *const base = reinterpret_cast<const T *>(input.source.Row(input.rows.first)) + column;
  const T *const end = reinterpret_cast<const T *>(input.source.end);
  const RotatedRows rotated(base);
  const int32_t *const bounds = job.tile.bounds;
  // Short rows that the last-level cache holds are best prefetched all the way, on any CPU.
  constexpr int kBytes = kVectors * kWidth * sizeof(T);
  constexpr bool kMayBeNear = kBytes <= 3 * kCacheLine && kReduce == Reduce::kSum && sizeof(T) <= 4;
  const bool is_near = input.rows.picks && !IsFar(input.source.end - input.source.data);
  const bool is_large = input.source.is_large;
  const PickPrefetch picked = input.source.Prefetcher();
  // Of long streams, ReduceDense leaves mainly those with args.
  const bool is_spread = kArg && kWeights == Weights::kNone && kCore == Core::kIntel && !input.rows.picks &&
                         input.source.streaming && input.source.IsDense();
  const int64_t *const later = rows.picks + (input.rows.picks ? input.source.Lead() : kPrefetchRows);
  const int64_t lead = input.rows.picks ? 0 : std::max<int64_t>(kStreamAhead / step - kPrefetchRows, 0) * step;
  const int64_t columns = kNarrow ? NarrowColumns<T>(width) : last + kWidth;
  const auto *const ahead = reinterpret_cast<const void *>(reinterpret_cast<uintptr_t>(base) + lead);
  const auto prefetch_later = [&](PickPrefetch prefetch, int64_t i) GNN_LAMBDA {
    const int64_t next = later[i] * step;
    prefetch.Lines<kBytes>(ahead, next);
    prefetch.Lines(ahead, next + (kRotated ? kBytes : columns * sizeof(T) - 1));
  };

  int64_t head[kVectors] = {};
  Vec<Int<A>> lane_heads[kVectors] = {};
  if constexpr (kWeights >= Weights::kPerVector) {
    const int64_t features = width / heads;
    for (int j = 0; j < kVectors; ++j) {
      head[j] = (column + offset(j)) / features;
      int64_t feature = (column + offset(j)) % features, later = kWeights == Weights::kFewHeads ? head[j] : 0;
      for (int lane = 0; kWeights > Weights::kPerVector && lane < kWidth; ++lane) {
        lane_heads[j][lane] = later;
        if (++feature == features) feature = 0, ++later;
      }
    }
    if constexpr (kRotated) rotated.Rotate<kVectors>(lane_heads);
  }

  const auto load = [&](const T *row, int j) GNN_LAMBDA {
    if constexpr (kRotated) return rotated.Load(row, j, kVectors);
    return kNarrow ? LoadNarrow(row, columns, end) : Load(row + offset(j));
  };
  const A *const weights = input.weights;
  const Vec<A> empty = Splat(job.output.empty), start = StartOf<A, kReduce>(empty);
  constexpr bool kMayStream = std::is_same_v<A, float> && kReduce != Reduce::kMul && !kArg && !kNarrow;
  RunWriter<T, kReduce, kVectors, kMayStream> writer(job.output, job.is_mean, width, column, last);
  Int<A> *const args = kArg ? job.output.args + column : nullptr;
  for (int64_t run = job.first_run, runs = job.last_run; run < runs; ++run) {
    const int64_t begin = bounds[run], stop = bounds[run + 1];
    const bool is_empty = IsExtremum(kReduce) && begin == stop;
    auto at = Splat(static_cast<Int<A>>(is_empty ? -1 : begin));
    Reducer<A, kReduce, kArg> reducers[kVectors];
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { reducers[j] = {is_empty ? empty : start, at}; });
    const auto add = [&](int64_t i, auto prefetch) GNN_LAMBDA {
      const auto *const row = reinterpret_cast<const T *>(reinterpret_cast<const char *>(base) + rows.picks[i] * step);
      prefetch(i, row);
      Unroll<kVectors>([&](auto j) GNN_LAMBDA {
        Vec<A> value = load(row, j);
        if constexpr (kWeights == Weights::kPerRow) value *= weights[i];
        if constexpr (kWeights == Weights::kPerVector) value *= weights[i * heads + head[j]];
        if constexpr (kWeights == Weights::kFewHeads) value *= Permute(Load(weights + i * heads), lane_heads[j]);
        if constexpr (kWeights == Weights::kPerLane)
          value *= Permute(Load(weights + i * heads + head[j]), lane_heads[j]);
        reducers[j].Add(value, at);
      });
      at += 1;
    };
    const auto add_all = [&](auto prefetch) GNN_LAMBDA {
      for (int64_t i = begin; i < stop; ++i) add(i, prefetch);
    };
    rows.PrefetchNextPicks(begin), rows.PrefetchNextPicks(begin + 8);
    if (kMayBeNear && !is_large) {
      add_all([](int64_t, const T *) GNN_LAMBDA {});
    } else if (kMayBeNear && is_near) {
      add_all([&](int64_t i, const T *) GNN_LAMBDA { prefetch_later({true}, i); });
    } else {
      add_all([&](int64_t i, const T *row) GNN_LAMBDA {
        if (is_spread) return PrefetchStream<kBytes>(row);
        prefetch_later(picked, i);
      });
    }
    Vec<A> results[kVectors];
    Unroll<kVectors>([&](auto j) GNN_LAMBDA {
      auto result = reducers[j];
      if constexpr (kRotated) {
        const auto &next = reducers[(j + 1) % kVectors];
        result = {rotated.Restore(result.value, next.value), rotated.Restore(result.arg, next.arg)};
      }
      results[j] = result.Result();
      if constexpr (kArg) StoreAs(args + run * width + offset(j), result.arg);
    });
    writer.Write(run, stop - begin, results);
  }
  writer.Close();
}

// Rows wider than the registers take several passes, of nearly equal width.
template <class T, Reduce kReduce, bool kArg, Weights kWeights>
void ReduceAcross(const Job<Acc<T>> &job) {
  constexpr int kWidth = kLanes<Acc<T>>;
  if (job.input.source.width < kWidth) return ReduceColumns<T, kReduce, kArg, kWeights, 1, Columns::kNarrow>(job, 0);
  // Fewer variants are built where registers run out, and for the types and reductions that are seldom hot.
  constexpr int kMost = kReduce == Reduce::kMul || sizeof(T) == 8 ? 2
                        : kArg                                    ? 4
                                                                  : MostVectors(sizeof(T), kWeights > Weights::kPerRow);
  constexpr bool kMayRotate = kCanRotate<T> && kWeights != Weights::kPerVector && kWeights != Weights::kPerLane;
  const Matrix &source = job.input.source;
  const bool is_rotated = SuitsRotation(source.data, source.width, source.stride);
  const int64_t all_vectors = (job.input.source.width + kWidth - 1) / kWidth;
  const int64_t all_passes = (all_vectors + kMost - 1) / kMost;
  const int64_t most_rows = all_passes == 1 ? kMostTileRows : kPassBytes / job.input.source.RowBytes();
  const int32_t *const bounds = job.tile.bounds;
  for (Job<Acc<T>> part = job; part.first_run < job.last_run; part.first_run = part.last_run) {
    part.last_run = all_passes == 1 ? job.last_run : part.first_run + 1;
    while (part.last_run < job.last_run && bounds[part.last_run + 1] - bounds[part.first_run] <= most_rows)
      ++part.last_run;
    for (int64_t passes = all_passes, vectors = all_vectors, column = 0; passes > 0; --passes) {
      const int64_t now = (vectors + passes - 1) / passes;
      Unroll<kMost>([&](auto i) {
        if (now != i + 1) return;
        if constexpr (kMayRotate && i + 1 >= kFewestRotated) {
          if (is_rotated) return ReduceColumns<T, kReduce, kArg, kWeights, i + 1, Columns::kRotated>(part, column);
        }
        ReduceColumns<T, kReduce, kArg, kWeights, i + 1, Columns::kInOrder>(part, column);
      });
      vectors -= now, column += now * kWidth;
    }
  }
}

template <class T, Reduce kReduce, bool kArg>
void Choose(const Job<Acc<T>> &job) {
  constexpr int kWidth = kLanes<Acc<T>>;
  const RunInput<Acc<T>> &input = job.input;
  const int64_t width = input.source.width;
  if (input.weights == nullptr) return ReduceAcross<T, kReduce, kArg, Weights::kNone>(job);
  if constexpr (!std::is_integral_v<T> && kReduce == Reduce::kSum) {
    if (input.heads == 1) return ReduceAcross<T, kReduce, kArg, Weights::kPerRow>(job);
    if (width / input.heads % kWidth == 0) return ReduceAcross<T, kReduce, kArg, Weights::kPerVector>(job);
    if (input.heads <= kWidth) return ReduceAcross<T, kReduce, kArg, Weights::kFewHeads>(job);
  }
  if constexpr (!std::is_integral_v<T> && (kReduce == Reduce::kSum || kArg)) {
    ReduceAcross<T, kReduce, kArg, Weights::kPerLane>(job);
  }
}

}  // namespace

bool CanStreamRuns(Reduce reduce, const Matrix &source, bool is_plain, int64_t heads, const Matrix &out) {
  const int most = is_plain && source.IsDense() ? MostDenseVectors(source.element_bytes)
                                                : MostVectors(source.element_bytes, heads > 1);
  return IsStreamable(out) && out.dtype == source.dtype && reduce != Reduce::kMul && source.width >= kLanes<float> &&
         source.width <= most * kLanes<float>;
}

template <class A>
void ReduceRuns(Reduce reduce, const Tile &tile, const RunInput<A> &input, const RunOutput<A> &output) {
  const Matrix &source = input.source;
  if (input.weights == nullptr && input.rows.picks == nullptr && source.IsDense()) {
    // Rows of a cache line come from memory faster one by one than in masked blocks.
    const bool is_long = source.streaming && source.RowBytes() >= kCacheLine;
    if (!is_long && output.stream == nullptr && IsPackable<A>(reduce, source.width))
      return ReducePacked(reduce, tile, source.From(input.rows.first), output.empty, output.values, output.args);
    if constexpr (std::is_floating_point_v<A>) {
      if (output.args == nullptr && SuitsDense<A>(reduce, source))
        return ReduceDense(reduce, tile, source.From(input.rows.first), output);
    }
  }
  const Job<A> job{tile, input, output, reduce == Reduce::kMean, 0, tile.runs};
  WithStoredType<A>(input.source.dtype, [&](auto stored) {
    using T = std::conditional_t<std::is_integral_v<A>, A, decltype(stored)>;
    WithReduce(reduce, output.args != nullptr,
               [&](auto kind, auto with_arg) { Choose<T, decltype(kind)::value, decltype(with_arg)::value>(job); });
  });
}

template void ReduceRuns(Reduce, const Tile &, const RunInput<float> &, const RunOutput<float> &);
template void ReduceRuns(Reduce, const Tile &, const RunInput<double> &, const RunOutput<double> &);
template void ReduceRuns(Reduce, const Tile &, const RunInput<int64_t> &, const RunOutput<int64_t> &);

}  // namespace gnn::cpu::GNN_ISA
