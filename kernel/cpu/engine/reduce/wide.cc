// Loop::kWide. The rows are read strictly in order, where the general loop would take several passes over each.
#include "kernel/cpu/engine/reduce/runs.h"
#include "kernel/cpu/engine/rows/prefetch.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// The running results are in `values`, but for the last vector's.
template <class T, Reduce kReduce>
void InMemory(Reduce reduce, const Tile &tile, const Matrix &source, const RunOutput<Acc<T>> &output) {
  using A = Acc<T>;
  using Cell = Reducer<A, kReduce, false>;
  constexpr int kAtOnce = 4;
  const Mirror<A, kReduce> mirror(reduce);
  const Vec<A> empty = mirror(Splat(output.empty));
  A *values = output.values;
  const int64_t width = source.width, last = width - kLanes<A>;
  const T *const first = reinterpret_cast<const T *>(source.data), *row = first;
  for (int64_t run = 0, runs = tile.runs; run < runs; ++run, values += width) {
    const T *const end = first + tile.bounds[run + 1] * width;
    Cell tail{row == end ? empty : StartOf<A, kReduce>(empty), {}};
    for (int64_t column = 0; column < last; column += kLanes<A>) Store(values + column, tail.value);
    for (; row < end; row += width) {
      const auto fold = [=](int64_t column, auto count) GNN_LAMBDA {
        PrefetchStream<count * sizeof(Stored<T>)>(row + column);
        Cell cells[count];
        Unroll<count>([&](auto j) GNN_LAMBDA {
          cells[j].value = Load(values + column + j * kLanes<A>);
          cells[j].Add(mirror(Load(row + column + j * kLanes<A>)), Vec<Int<A>>{});
        });
        Unroll<count>([&](auto j) GNN_LAMBDA { Store(values + column + j * kLanes<A>, cells[j].value); });
      };
      int64_t column = 0;
      for (; column + (kAtOnce - 1) * kLanes<A> < last; column += kAtOnce * kLanes<A>)
        fold(column, std::integral_constant<int, kAtOnce>{});
      for (; column < last; column += kLanes<A>) fold(column, std::integral_constant<int, 1>{});
      PrefetchStream(row + last);
      tail.Add(mirror(Load(row + last)), Vec<Int<A>>{});
    }
    for (int64_t column = 0; column < last; column += kLanes<A>)
      Store(values + column, OneNaN<A>(mirror(Load(values + column))));
    Store(values + last, OneNaN<A>(mirror(tail.value)));
  }
}

}  // namespace

template <class A>
void ReduceWide(const ReductionPlan &plan, const Tile &tile, const Matrix &source, const RunOutput<A> &output) {
  WithRowType<A>(plan, [&](auto stored) {
    using T = decltype(stored);
    const auto loop = IsExtremum(plan.reduce) ? InMemory<T, Reduce::kMax> : InMemory<T, Reduce::kSum>;
    loop(plan.reduce, tile, source, output);
  });
}

template void ReduceWide(const ReductionPlan &, const Tile &, const Matrix &, const RunOutput<float> &);
template void ReduceWide(const ReductionPlan &, const Tile &, const Matrix &, const RunOutput<double> &);

}  // namespace gnn::cpu::GNN_ISA
