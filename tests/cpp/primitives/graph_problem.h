#pragma once

#include <algorithm>
#include <numeric>

#include "tests/cpp/primitives/trial.h"

namespace gnn::test {

// The positions of `keys` in stable order.
inline Numbers StableOrder(const Numbers &keys) {
  Numbers order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return keys[a] < keys[b]; });
  return order;
}

inline Numbers Taken(const Numbers &table, Numbers at) {
  for (Number &entry : at) entry = table[entry];
  return at;
}

// For 0 to `count`, how many keys are below it.
inline Numbers OffsetsOf(const Numbers &keys, int64_t count) {
  Numbers offsets(count + 2, 0);
  for (const Number key : keys) ++offsets[key + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  offsets.pop_back();
  return offsets;
}

// A random graph in CSR form. Entries of `indices` outside indptr are out of range, since nothing may read them.
struct GraphProblem {
  explicit GraphProblem(Trial &trial) {
    const auto scale = [&] { return trial.IsLarge() && trial.OneIn(2) ? 20 : 1; };
    do {
      rows = trial.Pick<int64_t>({1, 3, 40, 300}) * scale();
      columns = trial.Pick<int64_t>({1, 4, 50, 256, 700}) * scale();
      edges = trial.IsLarge() ? trial.Pick<int64_t>({1100, 3001, 9000, 20000, 70001})
                              : trial.Pick<int64_t>({0, 1, 9, 140, 400, 1500, 5000});
      heads = trial.Pick<int64_t>({1, 1, 2, 3, 20});
      features = trial.OneIn(2) ? trial.Pick<int64_t>({1, 4, 8, 16, 32, 64, 128, 300, 1100}) : trial.Width();
    } while (!trial.Suits(std::max({rows, columns, edges}) * Width()));
    ptr = trial.Offsets(rows, edges);
    column_of = trial.Keys(edges, columns);
    row_of.assign(edges, 0);
    for (int64_t edge = 0; edge < edges; ++edge) {
      if (!Covers(edge)) column_of[edge] = columns;
      if (Covers(edge)) row_of[edge] = std::upper_bound(ptr.begin(), ptr.end(), edge) - ptr.begin() - 1;
    }
    indptr = trial.Make(trial.IndexType(), {rows + 1}, ptr);
    indices = trial.Make(trial.IndexType(), {edges}, column_of);
  }

  bool Covers(int64_t edge) const { return edge >= ptr.front() && edge < ptr.back(); }
  int64_t Width() const { return heads * features; }

  template <class Op>
  Op Make() const {
    Op op;
    op.indptr = indptr;
    op.indices = indices;
    return op;
  }

  int64_t rows, columns, edges, heads, features;
  Numbers ptr, row_of, column_of;
  Array indptr, indices;
};

template <class Op>
void GiveTranspose(Trial &trial, const GraphProblem &graph, Op &op) {
  const Numbers order = StableOrder(graph.column_of);
  op.t_indptr = trial.Make(graph.indptr.dtype, {graph.columns + 1}, OffsetsOf(graph.column_of, graph.columns));
  op.t_indices = trial.Make(graph.indices.dtype, {graph.edges}, Taken(graph.row_of, order));
  op.t_perm = trial.Make(graph.indptr.dtype, {graph.edges}, order);
}

// Any one changed entry that the transpose uses makes it wrong. There must be an edge.
template <class Op>
void GiveWrongTranspose(Trial &trial, const GraphProblem &graph, Op &op) {
  const int64_t covered = graph.ptr.back() - graph.ptr.front();
  GiveTranspose(trial, graph, op);
  Array &changed = *trial.Pick({&*op.t_indptr, &*op.t_indices, &*op.t_perm});
  Numbers values = ValuesOf(changed);
  values[trial.Below(&changed == &*op.t_indptr ? graph.columns + 1 : covered)] += trial.Pick({-1, 1, 1000000});
  changed = trial.Make(changed.dtype, changed.shape, values);
}

}  // namespace gnn::test
