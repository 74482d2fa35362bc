#include "kernel/cpu/engine/reduce_dense.h"

#include "kernel/cpu/simd/row_stream.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// How far ahead to prefetch. A loop of one or two instructions a cache line waits only for memory, and does best just
// behind the hardware's own prefetcher. A busier one falls behind it, and needs a lead of its own.
template <class T, Reduce kReduce, int kVectors>
constexpr int64_t Ahead() {
  const int instructions = kCacheLine / sizeof(Stored<T>) * (IsExtremum(kReduce) || sizeof(T) == 2 ? 2 : 1);
  return instructions <= 2 && kVectors * kVectorBytes > 2 * kCacheLine ? 768 : kStreamAhead;
}

template <class A, Reduce kReduce>
GNN_INLINE Vec<A> StartOfRun(bool is_empty, A empty) {
  return is_empty ? Splat(empty) : StartOf<A, kReduce>(Splat(empty));
}

// The first column of vector j of kVectors. The last is moved back to end with the row.
template <class A, int kVectors>
GNN_INLINE int64_t ColumnOf(int64_t j, int64_t width) {
  return j == kVectors - 1 ? width - kLanes<A> : j * kLanes<A>;
}

// emit(run, its kVectors of results) for each run.
template <class T, Reduce kReduce, int kVectors, class Emit>
GNN_INLINE void InRegisters(const Tile &tile, const Matrix &source, Acc<T> empty, Emit emit) {
  using A = Acc<T>;
  const int64_t width = source.width;
  const T *const first = reinterpret_cast<const T *>(source.data), *row = first;
  for (int64_t run = 0, runs = tile.runs; run < runs; ++run) {
    const T *const end = first + tile.bounds[run + 1] * width;
    const Vec<A> start = StartOfRun<A, kReduce>(row == end, empty);
    Reducer<A, kReduce, false> reducers[kVectors];
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { reducers[j].value = start; });
    for (; row < end; row += width) {
      PrefetchStream<kVectors * sizeof(Stored<T>)>(row, Ahead<T, kReduce, kVectors>());
      Unroll<kVectors>([&](auto j)
                           GNN_LAMBDA { reducers[j].Add(Load(row + ColumnOf<A, kVectors>(j, width)), Vec<Int<A>>{}); });
    }
    Vec<A> results[kVectors];
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { results[j] = reducers[j].Result(); });
    emit(run, results);
  }
}

template <class T, Reduce kReduce, int kVectors>
void ToRows(const Tile &tile, const Matrix &source, Acc<T> empty, Acc<T> *values) {
  const auto emit = [values, width = source.width](int64_t run, const auto &results) GNN_LAMBDA {
    Unroll<kVectors>(
        [&](auto j) GNN_LAMBDA { Store(values + run * width + ColumnOf<Acc<T>, kVectors>(j, width), results[j]); });
  };
  InRegisters<T, kReduce, kVectors>(tile, source, empty, emit);
}

template <Reduce kReduce, int kVectors>
void ToStream(const Tile &tile, const Matrix &source, bool is_mean, float *out) {
  RowStream stream(out, source.width);
  InRegisters<float, kReduce, kVectors>(tile, source, 0, [&](int64_t run, auto &results) GNN_LAMBDA {
    if (kReduce == Reduce::kSum && is_mean) {
      const auto length = static_cast<float>(std::max(tile.bounds[run + 1] - tile.bounds[run], 1));
      Unroll<kVectors>([&](auto j) GNN_LAMBDA { results[j] /= length; });
    }
    stream.Append(results);
  });
  stream.Close();
}

// For rows too long for the registers. The running results are in `values`, but for the last vector's.
template <class T, Reduce kReduce>
void InMemory(const Tile &tile, const Matrix &source, Acc<T> empty, Acc<T> *values) {
  using A = Acc<T>;
  using Cell = Reducer<A, kReduce, false>;
  constexpr int kAtOnce = 4;
  const int64_t width = source.width, last = width - kLanes<A>;
  const T *const first = reinterpret_cast<const T *>(source.data), *row = first;
  for (int64_t run = 0, runs = tile.runs; run < runs; ++run, values += width) {
    const T *const end = first + tile.bounds[run + 1] * width;
    Cell tail{StartOfRun<A, kReduce>(row == end, empty), {}};
    for (int64_t column = 0; column < last; column += kLanes<A>) Store(values + column, tail.value);
    for (; row < end; row += width) {
      const auto fold = [=](int64_t column, auto count) GNN_LAMBDA {
        PrefetchStream<count * sizeof(Stored<T>)>(row + column, kStreamAhead);
        Cell cells[count];
        Unroll<count>([&](auto j) GNN_LAMBDA {
          cells[j].value = Load(values + column + j * kLanes<A>);
          cells[j].Add(Load(row + column + j * kLanes<A>), Vec<Int<A>>{});
        });
        Unroll<count>([&](auto j) GNN_LAMBDA { Store(values + column + j * kLanes<A>, cells[j].value); });
      };
      int64_t column = 0;
      for (; column + (kAtOnce - 1) * kLanes<A> < last; column += kAtOnce * kLanes<A>)
        fold(column, std::integral_constant<int, kAtOnce>{});
      for (; column < last; column += kLanes<A>) fold(column, std::integral_constant<int, 1>{});
      Prefetch<2>(row + last, kStreamAhead);
      tail.Add(Load(row + last), Vec<Int<A>>{});
    }
    for (int64_t column = 0; column < last; column += kLanes<A>)
      Store(values + column, Cell{Load(values + column), {}}.Result());
    Store(values + last, tail.Result());
  }
}

// body(kind, vectors), both constants. `vectors` is 0 for rows of more than kMost.
template <class A, int kMost, class Body>
void WithReduceAndVectors(Reduce reduce, int64_t width, Body body) {
  const int64_t vectors = (width + kLanes<A> - 1) / kLanes<A>;
  WithReduce(reduce, [&](auto kind) {
    if constexpr (kind != Reduce::kMul) {
      Unroll<kMost + 1>([&](auto i) {
        if (i == (vectors <= kMost ? vectors : 0)) body(kind, i);
      });
    }
  });
}

}  // namespace

template <class A>
void ReduceDense(Reduce reduce, const Tile &tile, const Matrix &source, A empty, A *values) {
  WithStoredType<A>(source.dtype, [&](auto stored) {
    using T = decltype(stored);
    WithReduceAndVectors<A, sizeof(A) == 4 ? 8 : 4>(reduce, source.width, [&](auto kind, auto vectors) {
      if constexpr (vectors > 0) {
        ToRows<T, kind, vectors>(tile, source, empty, values);
      } else {
        InMemory<T, kind>(tile, source, empty, values);
      }
    });
  });
}

void StreamDense(Reduce reduce, const Tile &tile, const Matrix &source, float *out) {
  WithReduceAndVectors<float, kMostStreamedVectors>(reduce, source.width, [&](auto kind, auto vectors) {
    if constexpr (vectors > 0) ToStream<kind, vectors>(tile, source, reduce == Reduce::kMean, out);
  });
}

template void ReduceDense(Reduce, const Tile &, const Matrix &, float, float *);
template void ReduceDense(Reduce, const Tile &, const Matrix &, double, double *);

}  // namespace gnn::cpu::GNN_ISA
