// Each scalar product finds its entry of the result by bisection, so there is no table, whatever num_cols is.
#include "kernel/common/ops/spspmm_grad.h"

#include <vector>

#include "kernel/cpu/engine/graph/transpose.h"
#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/sparse/factors.h"

namespace gnn::cpu::GNN_ISA {
namespace {

template <class A>
class Gradient {
 public:
  Gradient(const SpspmmGrad &op, const Factors &factors)
      : factors_(factors),
        offsets_(op.indptr_c),
        columns_(op.indices_c),
        other_(op.other),
        grad_(op.grad),
        out_(op.out) {}

  void OfA() const {
    const Workload work(factors_.rows, factors_.a_columns.count, [&](int64_t row) { return factors_.Steps(row); });
    ForEachRow(work, factors_.a_offsets, [&](int64_t row, int64_t first, double *sums) {
      factors_.ForEachEntry(row, [&](int64_t entry, int64_t begin, int64_t end) {
        double sum = 0;
        ForEachProduct(row, begin, end, [&](int64_t i, double grad) GNN_LAMBDA { sum += other_.get()[i] * grad; });
        sums[entry - first] = sum;
      });
    });
  }

  // A row of B meets the entries of one column of A.
  void OfB() const {
    const int64_t entries = factors_.a_columns.count, inner = factors_.inner;
    const Buffer<int64_t> starts(inner + 1), rows(entries), order(entries);
    Transpose(Segments{factors_.a_offsets}, factors_.a_columns,
              {{starts.get(), true, inner + 1}, {rows.get(), true, entries}, {order.get(), true, entries}});
    const Indices &offsets = factors_.b_offsets;
    const Workload work(
        inner, 0, [&](int64_t row) { return (1 + starts[row + 1] - starts[row]) * (offsets[row + 1] - offsets[row]); });
    ForEachRow(work, offsets, [&](int64_t row, int64_t first, double *sums) {
      for (int64_t at = starts[row]; at < starts[row + 1]; ++at) {
        const double factor = other_.get()[order[at]];
        ForEachProduct(rows[at], first, offsets[row + 1],
                       [=](int64_t i, double grad) GNN_LAMBDA { sums[i - first] += factor * grad; });
      }
    });
  }

 private:
  // body(row, its first entry, sums) adds up the gradients of a row's entries.
  template <class Body>
  void ForEachRow(const Workload &work, const Indices &offsets, const Body &body) const {
    ZeroRows(out_, 0, offsets[0]);
    ZeroRows(out_, offsets[offsets.count - 1], out_.bytes / out_.element_bytes);
    work.Run(0, offsets.count - 1, [&] {
      return [&, sums = std::vector<double>()](int64_t row, int64_t end) mutable {
        for (; row < end; ++row) {
          const int64_t first = offsets[row], length = offsets[row + 1] - first;
          if (length > static_cast<int64_t>(sums.size())) sums.resize(length);
          body(row, first, sums.data());
          MoveSums<A>(sums.data(), length, out_, first);
        }
      };
    });
  }

  // body(i, grad) for each entry i of B from `begin` to `end`, with the gradient at its column in a row of the result.
  // The searches all take as many steps, so several go at once.
  template <class Body>
  GNN_INLINE void ForEachProduct(int64_t row, int64_t begin, int64_t end, Body body) const {
    constexpr int kAtOnce = 4;
    const int64_t first = offsets_[row], length = offsets_[row + 1] - first;
    if (length == 0) return;
    columns_.Visit([&](auto *columns) GNN_LAMBDA {
      const auto *const wanted = static_cast<decltype(columns)>(factors_.b_columns.data);
      for (int64_t i = begin; i < end; i += kAtOnce) {
        int64_t column[kAtOnce], at[kAtOnce];
        Unroll<kAtOnce>([&](int j) GNN_LAMBDA { column[j] = wanted[std::min(i + j, end - 1)], at[j] = first; });
        for (int64_t left = length, half; (half = left / 2) > 0; left -= half) {
          Unroll<kAtOnce>([&](int j) GNN_LAMBDA { at[j] += half & -int64_t{columns[at[j] + half] <= column[j]}; });
        }
        Unroll<kAtOnce>([&](int j) GNN_LAMBDA {
          if (i + j < end && columns[at[j]] == column[j]) body(i + j, grad_.get()[at[j]]);
        });
      }
    });
  }

  const Factors &factors_;
  const Indices offsets_, columns_;
  const Widened<A> other_, grad_;
  const Matrix out_;
};

}  // namespace

GNN_CPU_KERNEL(SpspmmGrad, op) {
  const Factors factors(op);
  Indices(op.indptr_c, op.caller, "indptr_c").CheckOffsets(op.indices_c.Count(), "entries of indices_c");
  WithFloatAccumulator(op.out.dtype, [&](auto zero) {
    const Gradient<decltype(zero)> gradient(op, factors);
    op.of_b ? gradient.OfB() : gradient.OfA();
  });
}

}  // namespace gnn::cpu::GNN_ISA
