#include "kernel/cpu/engine/reduce_dense.h"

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

template <class T, Reduce kReduce, int kVectors>
void InRegisters(const Tile &tile, const Matrix &source, const RunOutput<Acc<T>> &output, bool is_mean) {
  using A = Acc<T>;
  const int64_t width = source.width, last = width - kLanes<A>;
  const A empty = output.empty;
  RunWriter<T, kReduce, kVectors, sizeof(A) == 4> writer(output, is_mean, width, 0, last);
  const T *const first = reinterpret_cast<const T *>(source.data), *row = first;
  for (int64_t run = 0, runs = tile.runs; run < runs; ++run) {
    const T *const end = first + tile.bounds[run + 1] * width;
    const Vec<A> start = StartOfRun<A, kReduce>(row == end, empty);
    Reducer<A, kReduce, false> reducers[kVectors];
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { reducers[j].value = start; });
    for (; row < end; row += width) {
      PrefetchStream<kVectors * sizeof(Stored<T>)>(row, Ahead<T, kReduce, kVectors>());
      Unroll<kVectors>([&](auto j) GNN_LAMBDA {
        reducers[j].Add(Load(row + (j + 1 < kVectors ? j * kLanes<A> : last)), Vec<Int<A>>{});
      });
    }
    Vec<A> results[kVectors];
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { results[j] = reducers[j].Result(); });
    writer.Write(run, tile.bounds[run + 1] - tile.bounds[run], results);
  }
  writer.Close();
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
        PrefetchStream<count * sizeof(Stored<T>)>(row + column);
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
      PrefetchStream(row + last);
      tail.Add(Load(row + last), Vec<Int<A>>{});
    }
    for (int64_t column = 0; column < last; column += kLanes<A>)
      Store(values + column, Cell{Load(values + column), {}}.Result());
    Store(values + last, tail.Result());
  }
}

}  // namespace

template <class A>
void ReduceDense(Reduce reduce, const Tile &tile, const Matrix &source, const RunOutput<A> &output) {
  const int64_t vectors = (source.width + kLanes<A> - 1) / kLanes<A>;
  WithStoredType<A>(source.dtype, [&](auto stored) {
    using T = decltype(stored);
    WithReduce(reduce, [&](auto kind) {
      if constexpr (kind != Reduce::kMul) {
        constexpr int kMost = MostDenseVectors(sizeof(T));
        if (vectors > kMost) return InMemory<T, kind>(tile, source, output.empty, output.values);
        Unroll<kMost>([&](auto i) {
          if (vectors == i + 1)
            InRegisters<T, decltype(kind)::value, i + 1>(tile, source, output, reduce == Reduce::kMean);
        });
      }
    });
  });
}

template void ReduceDense(Reduce, const Tile &, const Matrix &, const RunOutput<float> &);
template void ReduceDense(Reduce, const Tile &, const Matrix &, const RunOutput<double> &);

}  // namespace gnn::cpu::GNN_ISA
