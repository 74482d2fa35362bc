// What the layers do to rows that have just been computed, while those are in the cache.
#pragma once

#include "kernel/cpu/engine/rows/copy.h"
#include "kernel/cpu/runtime/buffer.h"

namespace gnn::cpu::GNN_ISA {

inline Matrix MatrixOf(const OptionalArray &array) { return array ? Matrix(*array) : Matrix(); }

// A NaN gives 0, as in MindSpore's own ReLU on CPU, which this stands in for.
template <class V>
GNN_INLINE V Rectified(V value) {
  return GreaterOr(value, V{});
}

// rows + addend + (1 + eps) * own + bias, then a ReLU, then 0 where `gate` is not positive. Any part may be absent.
struct Epilogue {
  Matrix bias = {};
  bool relu = false;
  Matrix gate = {}, addend = {}, own = {}, eps = {};

  explicit operator bool() const { return bias || relu || gate || addend || own; }
};

// One thread's means to apply an Epilogue, to at most `rows` rows at a time.
template <class A>
class Finisher {
 public:
  Finisher(const Epilogue &epilogue, int64_t rows, int64_t width);
  // `from` and `to` hold just these rows, and may be the same.
  void operator()(Rows rows, const A *from, A *to) const;

 private:
  const Epilogue &epilogue_;
  // The bias is repeated, so that a vector may span rows: `period_` is a whole number of them.
  const int64_t width_, period_;
  const Buffer<A> bias_, gate_, addend_, own_;
  A share_ = 1;
};

// Applies it to the `count` rows of `from`, on all threads. `to` may be `from`.
void FinishRows(const Epilogue &epilogue, const Matrix &from, int64_t count, const Matrix &to);

}  // namespace gnn::cpu::GNN_ISA
