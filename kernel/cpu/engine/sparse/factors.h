// The two matrices of a sparse product, checked, and their rows divided between threads.
#pragma once

#include <algorithm>
#include <atomic>

#include "kernel/cpu/engine/index/segments.h"
#include "kernel/cpu/engine/rows/copy.h"
#include "kernel/cpu/runtime/buffer.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu::GNN_ISA {

struct Factors {
  Indices a_offsets, a_columns, b_offsets, b_columns;
  int64_t rows, inner;

  template <class Op>
  explicit Factors(const Op &op)
      : a_offsets(op.indptr_a, op.caller, "indptr_a"),
        a_columns(op.indices_a, op.caller, "indices_a"),
        b_offsets(op.indptr_b, op.caller, "indptr_b"),
        b_columns(op.indices_b, op.caller, "indices_b"),
        rows(a_offsets.count - 1),
        inner(b_offsets.count - 1) {
    a_offsets.CheckOffsets(a_columns.count, "entries of indices_a");
    b_offsets.CheckOffsets(b_columns.count, "entries of indices_b");
    CheckColumns(Segments{a_offsets}, a_columns, inner);
    CheckColumns(Segments{b_offsets}, b_columns, op.num_cols);
  }

  // body(entry, begin, end) for each entry of a row of A, with the entries of B that it multiplies.
  template <class Body>
  GNN_INLINE void ForEachEntry(int64_t row, Body body) const {
    for (int64_t entry = a_offsets[row], last = a_offsets[row + 1]; entry < last; ++entry) {
      const int64_t inner_row = a_columns[entry];
      body(entry, b_offsets[inner_row], b_offsets[inner_row + 1]);
    }
  }

  // A step for each scalar product of a row, and for each of its entries.
  int64_t Steps(int64_t row) const {
    int64_t steps = 0;
    ForEachEntry(row, [&](int64_t, int64_t begin, int64_t end) GNN_LAMBDA { steps += 1 + end - begin; });
    return steps;
  }
};

// Rows of uneven work. Each is computed by one thread, so no result depends on how they are divided.
class Workload {
 public:
  // `entries` is what finding the steps of all rows reads.
  Workload(int64_t rows, int64_t entries, const std::function<int64_t(int64_t)> &steps_of)
      : rows_(rows), before_(rows + 1) {
    ParallelRanges(rows, 8 * (1 + entries / std::max<int64_t>(rows, 1)), [&](int64_t begin, int64_t end) {
      for (int64_t row = begin; row < end; ++row) before_[row + 1] = 1 + steps_of(row);
    });
    before_[0] = 0;
    for (int64_t row = 0; row < rows; ++row) before_[row + 1] += before_[row];
  }

  int64_t Steps(int64_t first, int64_t last) const { return before_[last] - before_[first]; }
  // Where the rows from `first` have come to `steps` or more.
  int64_t After(int64_t first, int64_t steps) const {
    return std::lower_bound(&before_[first], &before_[rows_], before_[first] + steps) - before_.get();
  }

  // Each thread calls make() once, for its scratch space, and what that returns with ranges of rows.
  template <class Make>
  void Run(int64_t first, int64_t last, const Make &make) const {
    constexpr int64_t kBytesEach = 16;
    const int64_t steps = Steps(first, last), tasks = TaskCount(std::min(steps, int64_t{1} << 40) * kBytesEach);
    std::atomic<int64_t> next{0};
    ParallelFor(tasks > 1 ? std::min<int64_t>(tasks, NumThreads()) : 1, [&](int64_t) {
      auto body = make();
      const auto start = [&](int64_t task) { return task == tasks ? last : After(first, steps / tasks * task); };
      for (int64_t task; (task = next++) < tasks;) body(start(task), start(task + 1));
    });
  }

 private:
  const int64_t rows_;
  const Buffer<int64_t> before_;
};

// Sums of floats are kept in double, where a float32 product is exact and a long sum does not stall.
template <class A>
using Sum = std::conditional_t<std::is_integral_v<A>, A, double>;

// A 1-D array in its accumulator type A: where it lies, or else a copy.
template <class A>
class Widened {
 public:
  explicit Widened(const Array &array) : copy_(array.dtype == kDTypeOf<A> ? 0 : array.Count()), data_(array.As<A>()) {
    if (array.dtype == kDTypeOf<A>) return;
    LoadRows(Matrix(array), {0, array.Count()}, data_ = copy_.get());
  }
  const A *get() const { return data_; }

 private:
  const Buffer<A> copy_;
  A *data_;
};

// Rounds `count` sums into out[first] and on, and leaves them 0.
template <class A>
GNN_INLINE void MoveSums(Sum<A> *sums, int64_t count, const Matrix &out, int64_t first) {
  constexpr int64_t kBlock = 256;
  A block[kBlock + kLanes<A>];
  for (int64_t done = 0; done < count; done += kBlock) {
    const int64_t length = std::min(kBlock, count - done);
    A *const to = out.dtype == kDTypeOf<A> ? reinterpret_cast<A *>(out.data) + first + done : block;
    for (int64_t i = 0; i < length; ++i) to[i] = static_cast<A>(std::exchange(sums[done + i], 0));
    if (to == block) StoreRows(out, {first + done, length}, block);
  }
}

}  // namespace gnn::cpu::GNN_ISA
