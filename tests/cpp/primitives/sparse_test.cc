#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "kernel/common/ops/segment_topk.h"
#include "kernel/common/ops/spspmm.h"
#include "kernel/common/ops/spspmm_grad.h"
#include "tests/cpp/primitives/trial.h"

namespace gnn::test {

KERNEL_TEST(BestOfSegments, 24) {
  const int64_t length = trial.IsLarge() ? 140000 : trial.Pick<int64_t>({0, 9, 300, 1500});
  const int64_t segments = trial.Pick<int64_t>({0, 1, 4, 40});
  const Numbers offsets = trial.Offsets(segments, length);
  SegmentTopk op;
  op.src = trial.Random(trial.AnyType(), {length}, {NAN, INFINITY, -INFINITY, -0.0L});
  op.indptr = trial.Make(trial.IndexType(), {segments + 1}, offsets);
  op.k = trial.Pick<int64_t>({1, 7, 200, INT64_MAX});
  op.largest = trial.OneIn(2);

  const Numbers values = ValuesOf(op.src);
  const auto is_below = [&](int64_t a, int64_t b) { return !std::isnan(values[a]) && !(values[a] >= values[b]); };
  Numbers starts{0}, positions;
  for (int64_t i = 0; i < segments; ++i) {
    std::vector<int64_t> order(offsets[i + 1] - offsets[i]);
    std::iota(order.begin(), order.end(), offsets[i]);
    std::stable_sort(order.begin(), order.end(),
                     [&](int64_t a, int64_t b) { return op.largest ? is_below(b, a) : is_below(a, b); });
    positions.insert(positions.end(), order.begin(), order.begin() + std::min<int64_t>(op.k, order.size()));
    starts.push_back(positions.size());
  }
  op.size = positions.size() + trial.Below(9);
  positions.resize(*op.size, -1);
  trial.Run(op, &SegmentTopk::out_indptr, &SegmentTopk::positions);
  ExpectEqual("out_indptr", op.out_indptr, starts);
  ExpectEqual("positions", op.positions, positions);

  trial.Corrupt(op.indptr, length);
  ExpectText(trial.Error(op, &SegmentTopk::out_indptr, &SegmentTopk::positions), "segment_topk: indptr[");
}

KERNEL_TEST(SparseProduct, 24) {
  const int64_t scale = trial.IsLarge() ? 20 : 1, rows = scale * trial.Pick<int64_t>({1, 6, 40}), inner = scale * 30;
  const int64_t entries_a = scale * trial.Pick<int64_t>({0, 20, 90}),
                entries_b = scale * trial.Pick<int64_t>({1, 70, 300});
  const Numbers ptr_a = trial.Offsets(rows, entries_a), ptr_b = trial.Offsets(inner, entries_b);
  Spspmm op;
  op.num_cols = trial.Pick<int64_t>({3, 200, 25000, INT32_MAX - 1});
  const Numbers col_a = trial.Keys(entries_a, inner), col_b = trial.Keys(entries_b, op.num_cols);
  const DType dtype = trial.AnyType();
  op.indptr_a = trial.Make(trial.IndexType(), {rows + 1}, ptr_a);
  op.indptr_b = trial.Make(trial.IndexType(), {inner + 1}, ptr_b);
  op.indices_a = trial.Make(trial.IndexType(), {entries_a}, col_a);
  op.indices_b = trial.Make(trial.IndexType(), {entries_b}, col_b);
  op.values_a = trial.Random(dtype, {entries_a});
  op.values_b = trial.Random(dtype, {entries_b});

  const auto for_each_product = [&](const auto &body) {
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t i = ptr_a[row]; i < ptr_a[row + 1]; ++i) {
        for (int64_t j = ptr_b[col_a[i]]; j < ptr_b[col_a[i] + 1]; ++j)
          body(std::pair<int64_t, int64_t>(row, col_b[j]), i, j);
      }
    }
  };
  std::map<std::pair<int64_t, int64_t>, int64_t> places;
  for_each_product([&](auto cell, int64_t, int64_t) { places[cell]; });
  op.size = places.size() + trial.Below(9);
  Numbers starts(rows + 1), columns, sums(*op.size);
  for (auto &[cell, place] : places) {
    place = columns.size();
    columns.push_back(cell.second);
    ++starts[cell.first + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  columns.resize(*op.size, -1);

  const Array grad = trial.Random(dtype, {*op.size});
  const Numbers a = ValuesOf(op.values_a), b = ValuesOf(op.values_b), weights = ValuesOf(grad);
  Numbers grad_a(entries_a), grad_b(entries_b);
  for_each_product([&](auto cell, int64_t i, int64_t j) {
    const int64_t place = places[cell];
    const auto whole = [](Number value) { return __int128{static_cast<int64_t>(value)}; };
    sums[place] =
        IsFloat(dtype) ? sums[place] + a[i] * b[j] : Wrapped(whole(sums[place]) + whole(a[i]) * whole(b[j]), dtype);
    grad_a[i] += b[j] * weights[place];
    grad_b[j] += a[i] * weights[place];
  });
  trial.Run(op, &Spspmm::out_indptr, &Spspmm::out_indices, &Spspmm::out_values);
  ExpectEqual("out_indptr", op.out_indptr, starts);
  ExpectEqual("out_indices", op.out_indices, columns);
  ExpectClose("out_values", op.out_values, sums);

  SpspmmGrad back;
  back.indptr_a = op.indptr_a, back.indices_a = op.indices_a, back.indptr_b = op.indptr_b,
  back.indices_b = op.indices_b;
  back.indptr_c = trial.Make(op.indptr_a.dtype, {rows + 1}, starts);
  back.indices_c = trial.Make(op.indices_b.dtype, {*op.size}, columns);
  back.grad = grad, back.num_cols = op.num_cols, back.of_b = trial.OneIn(2);
  back.other = back.of_b ? op.values_a : op.values_b;
  if (IsFloat(dtype)) {
    trial.Run(back, &SpspmmGrad::out);
    ExpectClose("out", back.out, back.of_b ? grad_b : grad_a);
  }

  // A bad column may lie outside the offsets, where it is no error. Either way no access may stray.
  const int64_t which = trial.Below(entries_a > 0 ? 4 : 3);
  const Array *const indices[] = {&op.indptr_a, &op.indptr_b, &op.indices_b, &op.indices_a};
  const int64_t bounds[] = {entries_a, entries_b, op.num_cols, inner};
  trial.Corrupt(*indices[which], bounds[which]);
  const std::string error = trial.Error(op, &Spspmm::out_indptr, &Spspmm::out_indices, &Spspmm::out_values);
  if (which < 2) ExpectText(error, which == 0 ? "spspmm: indptr_a[" : "spspmm: indptr_b[");
  if (IsFloat(dtype)) trial.Error(back, &SpspmmGrad::out);
}

}  // namespace gnn::test
