// Loop::kPacked.
#include "kernel/cpu/engine/reduce/runs.h"
#include "kernel/cpu/engine/rows/prefetch.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// The lengths of the runs from `bounds` on, each in kColumns lanes.
template <class A, int kColumns>
GNN_INLINE Vec<Int<A>> Lengths(const int32_t *bounds) {
  using Bounds = typename VectorOf<int32_t, kLanes<A>>::Type;
  const auto lengths = __builtin_convertvector(LoadAs<Bounds>(bounds + 1) - LoadAs<Bounds>(bounds), Vec<Int<A>>);
  return Permute(lengths, Iota<Int<A>>() / kColumns);
}

template <class T, Reduce kReduce, int kColumns>
class PackedRows {
 public:
  using A = Acc<T>;
  using I = Int<A>;
  static constexpr int kRows = kLanes<A> / kColumns;

  PackedRows(const Matrix &source, A empty)
      : base_(reinterpret_cast<const T *>(source.data)),
        end_(reinterpret_cast<const T *>(source.end)),
        prefetch_(IsLarge(source.bytes)),
        start_(StartOf<A, kReduce>(Splat(empty))) {}

  // One run, with each lane reduced alone. Rows are taken in blocks, the last of which is masked: most runs are one
  // block long, and leave no branch to mispredict.
  template <bool kArg>
  GNN_INLINE Reducer<A, kReduce, kArg> ByLane(int64_t begin, int64_t stop) const {
    using Cell = Reducer<A, kReduce, kArg>;
    Cell reducer{start_, kRowOfLane + static_cast<I>(begin)};
    Vec<I> at = reducer.arg;
    const auto add_block = [&](auto load) GNN_LAMBDA {
      if constexpr (kArg) {
        Unroll<kVectors>([&](auto j) GNN_LAMBDA { reducer.Add(load(j), at), at += kRows; });
      } else {
        // A chain of its own, so that the next block need not wait for it.
        Cell block{load(0), {}};
        Unroll<kVectors - 1>([&](auto j) GNN_LAMBDA { block.Add(load(j + 1), at); });
        reducer.Add(block.value, at);
      }
    };
    const T *from = base_ + begin * kColumns;
    int64_t left = stop - begin;
    for (; left > kVectors * kRows; left -= kVectors * kRows, from += kBlock) {
      if (prefetch_) PrefetchStream<kBlock * sizeof(T)>(from);
      add_block([=](int j) GNN_LAMBDA { return Load(from + j * kLanes<A>); });
    }
    if (prefetch_) PrefetchStream<kBlock * sizeof(T)>(from);
    T padded[kBlock];
    from = ReadableFrom(from, end_, padded);
    add_block([=, rows = Splat(static_cast<I>(left)), start = start_](int j) GNN_LAMBDA {
      const Vec<A> next = Load(from + j * kLanes<A>);
      return kRowOfLane + j * kRows < rows ? next : start;
    });
    return reducer;
  }

  // One run. The first kColumns lanes hold the result.
  GNN_INLINE auto WithArgs(int64_t begin, int64_t stop) const {
    auto reducer = ByLane<true>(begin, stop);
    Unroll<__builtin_ctz(kRows)>([&](auto level) GNN_LAMBDA { reducer.template FoldLanes<(kColumns << level)>(); });
    return reducer;
  }

 private:
  static constexpr int kVectors = std::min(4, 32 / kRows), kBlock = kVectors * kLanes<A>;
  static constexpr Vec<I> kRowOfLane = Iota<I>() / kColumns;

  const T *const base_, *const end_;
  const bool prefetch_;
  const Vec<A> start_;
};

template <class T, Reduce kReduce, int kColumns, class A>
__attribute__((noinline)) void FindArgs(const Matrix &source, const int32_t *bounds, int64_t runs, A empty, A *values,
                                        Int<A> *args) {
  const PackedRows<T, kReduce, kColumns> rows(source, empty);
  for (int64_t run = 0; run < runs; ++run) {
    const int64_t begin = bounds[run], stop = bounds[run + 1];
    const auto reducer = rows.WithArgs(begin, stop);
    const auto none = Splat<Int<A>>(-Int<A>{begin == stop});
    Store(values + run * kColumns, none < 0 ? Splat(empty) : reducer.Result());
    StoreAs(args + run * kColumns, reducer.arg | none);
  }
}

// -0 ties with +0, and only positions can say which came first.
template <class T, Reduce kReduce, int kColumns, class A>
void SignZeros(const Matrix &source, const int32_t *bounds, int64_t runs, A *values) {
  A first[kLanes<A>];
  Int<A> args[kLanes<A>];
  for (int64_t run = 0; run < runs; ++run, values += kColumns) {
    bool has_zero = false;
    for (int column = 0; column < kColumns; ++column) has_zero |= values[column] == 0;
    if (!has_zero || bounds[run] == bounds[run + 1]) continue;
    FindArgs<T, kReduce, kColumns>(source, bounds + run, 1, A{0}, first, args);
    std::memcpy(values, first, kColumns * sizeof(A));
  }
}

template <class T, Reduce kReduce, int kColumns, class A>
void FindValues(const Tile &tile, const Matrix &source, A empty, A *values) {
  using Rows = PackedRows<T, kReduce, kColumns>;
  constexpr int64_t kRunsAtOnce = 64;
  const Rows rows(source, empty);
  alignas(kVectorBytes) A lanes[kRunsAtOnce * kLanes<A>];
  for (int64_t first = 0; first < tile.runs; first += kRunsAtOnce, values += kRunsAtOnce * kColumns) {
    const int32_t *const bounds = tile.bounds + first;
    const int64_t runs = std::min(kRunsAtOnce, tile.runs - first);
    for (int64_t run = 0; run < runs; ++run) {
      const int64_t begin = bounds[run], stop = bounds[run + 1];
      Store(lanes + run * kLanes<A>, rows.template ByLane<false>(begin, stop).value);
    }
    for (int64_t run = runs; run % Rows::kRows != 0; ++run) Store(lanes + run * kLanes<A>, Splat(A{1}));
    Vec<Int<A>> zeros{};
    for (int64_t run = 0; run < runs; run += Rows::kRows) {
      Vec<A> results = FoldEach<A, kReduce, kColumns>(lanes + run * kLanes<A>).Result();
      if constexpr (IsExtremum(kReduce)) {
        zeros |= results == 0;
        results = Lengths<A, kColumns>(bounds + run) == 0 ? Splat(empty) : results;
      }
      Store(values + run * kColumns, results);
    }
    if constexpr (IsExtremum(kReduce) && std::is_floating_point_v<A>) {
      if (Any(zeros)) SignZeros<T, kReduce, kColumns>(source, bounds, runs, values);
    }
  }
}

}  // namespace

template <class A>
void ReducePacked(const ReductionPlan &plan, const Tile &tile, const Matrix &source, const RunOutput<A> &output) {
  WithRowType<A>(plan, [&](auto stored) {
    using T = decltype(stored);
    WithReduce(plan.reduce, plan.with_arg, [&](auto kind, auto with_arg) {
      constexpr Reduce kReduce = decltype(kind)::value;
      constexpr bool kArg = decltype(with_arg)::value;
      Unroll<__builtin_ctz(kLanes<A>) + 1>([&](auto i) {
        constexpr int kColumns = 1 << i;
        if constexpr (kColumns <= MostPackedColumns(kIsa, kReduce, sizeof(A))) {
          if (source.width != kColumns) return;
          if constexpr (kArg) {
            FindArgs<T, kReduce, kColumns>(source, tile.bounds, tile.runs, output.empty, output.values, output.args);
          } else {
            FindValues<T, kReduce, kColumns>(tile, source, output.empty, output.values);
          }
        }
      });
    });
  });
}

template void ReducePacked(const ReductionPlan &, const Tile &, const Matrix &, const RunOutput<float> &);
template void ReducePacked(const ReductionPlan &, const Tile &, const Matrix &, const RunOutput<double> &);
template void ReducePacked(const ReductionPlan &, const Tile &, const Matrix &, const RunOutput<int64_t> &);

}  // namespace gnn::cpu::GNN_ISA
