#include "kernel/cpu/engine/reduce_runs.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// How a row's weights reach the lanes.
enum class Weights {
  kNone,
  kPerRow,
  kPerVector,  // no vector spans two heads
  kPerLane,
};

template <class A>
struct Job {
  const Tile &tile;
  const RunInput<A> &input;
  A empty;
  A *values;
  Int<A> *args;
  int64_t first_run, last_run;
};

constexpr int64_t kPrefetchRows = 12;
// Passes over wide rows take this much at a time, so that memory is still read nearly in order.
constexpr int64_t kPassBytes = 32 << 10;

// A sum or a product starts from what an empty run gives, which saves choosing at the end.
template <class A, Reduce kReduce>
GNN_INLINE Vec<A> StartOf(Vec<A> empty) {
  return IsExtremum(kReduce) ? Splat(Identity<A>(kReduce)) : empty;
}

// kVectors vectors of columns, from `column`. A last vector that would pass the row's end is moved back to overlap the
// one before it. In a row narrower than one vector, the spare lanes hold garbage that the next run's result overwrites.
template <class T, Reduce kReduce, bool kArg, Weights kWeights, int kVectors>
void ReduceColumns(const Job<Acc<T>> &job, int64_t column) {
  using A = Acc<T>;
  constexpr int kWidth = kLanes<A>;
  const RunInput<A> &input = job.input;
  const int64_t width = input.source.width, step = input.source.stride * sizeof(T), heads = input.heads;
  const int64_t last = std::max<int64_t>(0, std::min(column + (kVectors - 1) * kWidth, width - kWidth)) - column;
  const auto offset = [last](int j) GNN_LAMBDA { return j == kVectors - 1 ? last : int64_t{j} * kWidth; };

  const int64_t *const picks = input.rows.picks ? input.rows.picks : Consecutive();
  const T *const base = reinterpret_cast<const T *>(input.source.Row(input.rows.first)) + column;
  const T *const end = reinterpret_cast<const T *>(input.source.end);
  // Consecutive rows are prefetched as one stream, of which each pass takes its share. With several passes, the first
  // already reads all of the job's rows, so the stream runs further ahead.
  constexpr int kBytes = kVectors * kWidth * sizeof(T), kLines = (kBytes + kCacheLine - 1) / kCacheLine;
  const bool in_order = input.rows.picks == nullptr && input.source.IsDense();
  const bool prefetch_stream = in_order && input.source.streaming, prefetch_rows = !in_order && input.source.is_large;
  const int32_t *const bounds = job.tile.bounds;
  const int64_t columns = std::min<int64_t>(kVectors * kWidth, width - column), stream_step = columns * sizeof(T);
  const int64_t first_row = bounds[job.first_run], rows = bounds[job.last_run] - first_row;
  const int64_t stream = kStreamAhead + (columns < width ? kPassBytes : 0) +
                         (first_row * (width - columns) + column * (rows - 1)) * sizeof(T);

  int64_t head[kVectors] = {};
  Vec<Int<A>> lane_heads[kVectors] = {};
  if constexpr (kWeights >= Weights::kPerVector) {
    const int64_t features = width / heads;
    for (int j = 0; j < kVectors; ++j) {
      head[j] = (column + offset(j)) / features;
      int64_t feature = (column + offset(j)) % features;
      for (int lane = 0, later = 0; kWeights == Weights::kPerLane && lane < kWidth; ++lane) {
        lane_heads[j][lane] = later;
        if (++feature == features) feature = 0, ++later;
      }
    }
  }

  const A *const weights = input.weights;
  const Vec<A> empty = Splat(job.empty), start = StartOf<A, kReduce>(empty);
  A *const values = job.values + column;
  Int<A> *const args = kArg ? job.args + column : nullptr;
  for (int64_t run = job.first_run, runs = job.last_run; run < runs; ++run) {
    const int64_t begin = bounds[run], stop = bounds[run + 1];
    const auto emit = [&](int j, Vec<A> value, Vec<Int<A>> arg) GNN_LAMBDA {
      Store(values + run * width + offset(j), value);
      if constexpr (kArg) StoreAs(args + run * width + offset(j), arg);
    };
    if (IsExtremum(kReduce) && begin == stop) {
      Unroll<kVectors>([&](auto j) GNN_LAMBDA { emit(j, empty, Splat<Int<A>>(-1)); });
      continue;
    }
    auto at = Splat(static_cast<Int<A>>(begin));
    Reducer<A, kReduce, kArg> reducers[kVectors];
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { reducers[j] = {start, at}; });
    for (int64_t i = begin; i < stop; ++i, at += 1) {
      const auto *const row = reinterpret_cast<const T *>(reinterpret_cast<const char *>(base) + picks[i] * step);
      if (prefetch_rows) {
        const int64_t next = picks[i + kPrefetchRows] * step;
        Unroll<kLines>([&](auto line) GNN_LAMBDA { Prefetch(base, next + line * kCacheLine); });
      } else if (prefetch_stream) {
        PrefetchStream<kBytes>(base, stream + i * stream_step);
      }
      Unroll<kVectors>([&](auto j) GNN_LAMBDA {
        Vec<A> value = kVectors == 1 ? LoadBefore(row + last, end) : Load(row + offset(j));
        if constexpr (kWeights == Weights::kPerRow) value *= weights[i];
        if constexpr (kWeights == Weights::kPerVector) value *= weights[i * heads + head[j]];
        if constexpr (kWeights == Weights::kPerLane)
          value *= Permute(Load(weights + i * heads + head[j]), lane_heads[j]);
        reducers[j].Add(value, at);
      });
    }
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { emit(j, reducers[j].Result(), reducers[j].arg); });
  }
}

// Rows wider than the registers take several passes, of nearly equal width.
template <class T, Reduce kReduce, bool kArg, Weights kWeights>
void ReduceAcross(const Job<Acc<T>> &job) {
  constexpr int kWidth = kLanes<Acc<T>>;
  // Fewer variants are built where registers run out, and for the types and reductions that are seldom hot.
  constexpr int kMostVectors = kReduce == Reduce::kMul || sizeof(T) == 8 ? 2 : kArg ? 4 : 8;
  const int64_t all_vectors = (job.input.source.width + kWidth - 1) / kWidth;
  const int64_t all_passes = (all_vectors + kMostVectors - 1) / kMostVectors;
  const int64_t most_rows = all_passes == 1 ? kMostTileRows : kPassBytes / job.input.source.RowBytes();
  const int32_t *const bounds = job.tile.bounds;
  for (Job<Acc<T>> part = job; part.first_run < job.last_run; part.first_run = part.last_run) {
    part.last_run = all_passes == 1 ? job.last_run : part.first_run + 1;
    while (part.last_run < job.last_run && bounds[part.last_run + 1] - bounds[part.first_run] <= most_rows)
      ++part.last_run;
    for (int64_t passes = all_passes, vectors = all_vectors, column = 0; passes > 0; --passes) {
      const int64_t now = (vectors + passes - 1) / passes;
      Unroll<kMostVectors>([&](auto i) {
        if (now == i + 1) ReduceColumns<T, kReduce, kArg, kWeights, i + 1>(part, column);
      });
      vectors -= now, column += now * kWidth;
    }
  }
}

// One run of dense rows of kColumns, several rows to a vector. The first kColumns lanes hold the result.
template <class T, Reduce kReduce, bool kArg, int kColumns>
GNN_INLINE auto ReducePacked(const T *base, const T *end, int64_t begin, int64_t stop, Vec<Acc<T>> start,
                             bool prefetch) {
  using A = Acc<T>;
  using I = Int<A>;
  constexpr int kWidth = kLanes<A>, kRows = kWidth / kColumns;
  constexpr Vec<I> kRowOfLane = Iota<I>() / kColumns;
  Reducer<A, kReduce, kArg> reducer{start, kRowOfLane + static_cast<I>(begin)};
  Vec<I> at = reducer.arg;
  int64_t row = begin;
  for (; row + (kRows > 1 ? kRows : 0) < stop; row += kRows, at += kRows) {
    if (prefetch) PrefetchStream<kVectorBytes>(base + row * kColumns, kStreamAhead);
    reducer.Add(Load(base + row * kColumns), at);
  }
  if constexpr (kRows > 1) {
    if (prefetch) PrefetchStream<kVectorBytes>(base + row * kColumns, kStreamAhead);
    reducer.Add(kRowOfLane < static_cast<I>(stop - row) ? LoadBefore(base + row * kColumns, end) : start, at);
  }
  Unroll<__builtin_ctz(kRows)>([&](auto level) GNN_LAMBDA { reducer.template FoldLanes<(kWidth >> (level + 1))>(); });
  return reducer;
}

template <class T, Reduce kReduce, bool kArg, int kColumns>
void ReduceAlong(const Job<Acc<T>> &job) {
  using A = Acc<T>;
  const Matrix &source = job.input.source;
  const auto *const base = reinterpret_cast<const T *>(source.Row(job.input.rows.first));
  const auto *const end = reinterpret_cast<const T *>(source.end);
  const bool prefetch = source.streaming;
  const int32_t *const bounds = job.tile.bounds;
  const Vec<A> empty = Splat(job.empty), start = StartOf<A, kReduce>(empty);
  A *const values = job.values;
  Int<A> *const args = job.args;
  for (int64_t run = 0, runs = job.tile.runs; run < runs; ++run) {
    const int64_t begin = bounds[run], stop = bounds[run + 1];
    auto reducer = ReducePacked<T, kReduce, kArg, kColumns>(base, end, begin, stop, start, prefetch);
    if constexpr (IsExtremum(kReduce) && !kArg && std::is_floating_point_v<A> && kColumns < kLanes<A>) {
      // -0 ties with +0, and only positions can say which came first.
      if (__builtin_expect(Any(reducer.value == 0), false)) {
        reducer.value = ReducePacked<T, kReduce, true, kColumns>(base, end, begin, stop, start, false).value;
      }
    }
    const auto none = Splat<Int<A>>(-Int<A>{IsExtremum(kReduce) && begin == stop});
    Store(values + run * kColumns, none < 0 ? empty : reducer.Result());
    if constexpr (kArg) StoreAs(args + run * kColumns, reducer.arg | none);
  }
}

template <class T, Reduce kReduce, bool kArg>
void Choose(const Job<Acc<T>> &job) {
  constexpr int kWidth = kLanes<Acc<T>>;
  const RunInput<Acc<T>> &input = job.input;
  const int64_t width = input.source.width;
  if (input.weights == nullptr) {
    auto reduce = ReduceAcross<T, kReduce, kArg, Weights::kNone>;
    if constexpr (kReduce != Reduce::kMul) {
      const bool in_order = input.source.IsDense() && input.rows.picks == nullptr;
      Unroll<sizeof(T) == 8 ? 1 : __builtin_ctz(kWidth) + 1>([&](auto i) {
        if (in_order && width == 1 << i) reduce = ReduceAlong<T, kReduce, kArg, 1 << i>;
      });
    }
    return reduce(job);
  }
  if constexpr (!std::is_integral_v<T> && kReduce == Reduce::kSum) {
    if (input.heads == 1) return ReduceAcross<T, kReduce, kArg, Weights::kPerRow>(job);
    if (width / input.heads % kWidth == 0) return ReduceAcross<T, kReduce, kArg, Weights::kPerVector>(job);
  }
  if constexpr (!std::is_integral_v<T> && (kReduce == Reduce::kSum || kArg)) {
    ReduceAcross<T, kReduce, kArg, Weights::kPerLane>(job);
  }
}

}  // namespace

template <class A>
void ReduceRuns(Reduce reduce, const Tile &tile, const RunInput<A> &input, A empty, A *values, Int<A> *args) {
  const Job<A> job{tile, input, empty, values, args, 0, tile.runs};
  WithStoredType<A>(input.source.dtype, [&](auto stored) {
    using T = std::conditional_t<std::is_integral_v<A>, A, decltype(stored)>;
    WithReduce(reduce, args != nullptr,
               [&](auto kind, auto with_arg) { Choose<T, decltype(kind)::value, decltype(with_arg)::value>(job); });
  });
}

template void ReduceRuns(Reduce, const Tile &, const RunInput<float> &, float, float *, int32_t *);
template void ReduceRuns(Reduce, const Tile &, const RunInput<double> &, double, double *, int64_t *);
template void ReduceRuns(Reduce, const Tile &, const RunInput<int64_t> &, int64_t, int64_t *, int64_t *);

}  // namespace gnn::cpu::GNN_ISA
