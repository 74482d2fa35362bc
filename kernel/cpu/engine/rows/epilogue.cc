#include "kernel/cpu/engine/rows/epilogue.h"

#include <algorithm>

#include "kernel/cpu/engine/tuning.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu::GNN_ISA {

template <class A>
Finisher<A>::Finisher(const Epilogue &epilogue, int64_t rows, int64_t width)
    : epilogue_(epilogue),
      width_(width),
      period_((kLanes<A> + width - 1) / width * width),
      bias_(epilogue.bias ? period_ + kLanes<A> : 0),
      gate_(epilogue.gate ? rows * width : 0),
      addend_(epilogue.addend ? rows * width : 0),
      own_(epilogue.own ? rows * width : 0) {
  if (epilogue.own) LoadRows(epilogue.eps, {0, 1}, own_.get()), share_ += own_[0];
  if (!epilogue.bias) return;
  LoadRows(epilogue.bias, {0, width}, bias_.get());
  for (int64_t i = width; i < period_ + kLanes<A>; ++i) bias_[i] = bias_[i - width];
}

template <class A>
void Finisher<A>::operator()(Rows rows, const A *from, A *to) const {
  const auto view = [=](const Matrix &matrix, const Buffer<A> &scratch) {
    return matrix ? ViewRows(matrix, rows, scratch.get()) : nullptr;
  };
  const A *const addend = view(epilogue_.addend, addend_), *const own = view(epilogue_.own, own_);
  const A *const gate = view(epilogue_.gate, gate_), *const bias = bias_.get();
  const auto finished = [=, relu = epilogue_.relu, share = share_](Vec<A> value, int64_t i, int64_t column) GNN_LAMBDA {
    if (addend) value += Load(addend + i);
    if (own) value += share * Load(own + i);
    if (bias) value += Load(bias + column);
    if (relu) value = Rectified(value);
    if (gate) value = Load(gate + i) > 0 ? value : Vec<A>{};
    return value;
  };
  const int64_t count = rows.count * width_, period = period_;
  int64_t i = 0, column = 0;
  for (; i + kLanes<A> <= count; i += kLanes<A>) {
    Store(to + i, finished(Load(from + i), i, column));
    column += column + kLanes<A> < period ? kLanes<A> : kLanes<A> - period;
  }
  if (i < count) StoreFirst(to + i, finished(LoadBefore(from + i, from + count), i, column), count - i);
}

template class Finisher<float>;
template class Finisher<double>;

void FinishRows(const Epilogue &epilogue, const Matrix &from, int64_t count, const Matrix &to) {
  const int64_t width = from.width, tile = std::max<int64_t>(kStagedTile.elements / width, 1);
  WithFloatAccumulator(from.dtype, [&](auto zero) {
    using A = decltype(zero);
    const bool is_direct = to.dtype == kDTypeOf<A> && !to.streaming;
    ParallelRanges(count, 3 * from.RowBytes(), [&](int64_t begin, int64_t end) {
      const Finisher<A> finish(epilogue, tile, width);
      const Buffer<A> scratch(tile * width);
      for (int64_t first = begin; first < end; first += tile) {
        const Rows rows{first, std::min(tile, end - first)};
        A *const results = is_direct ? reinterpret_cast<A *>(to.Row(first)) : scratch.get();
        finish(rows, ViewRows(from, rows, scratch.get()), results);
        if (!is_direct) StoreRows(to, rows, results);
      }
    });
  });
}

}  // namespace gnn::cpu::GNN_ISA
