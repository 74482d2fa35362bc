#include "kernel/common/ops/edge_index_to_csr.h"

#include "tests/cpp/primitives/graph_problem.h"

namespace gnn::test {

KERNEL_TEST(SortingAnEdgeIndex, 24) {
  using Op = EdgeIndexToCsr;
  const int64_t edges = trial.IsLarge() ? 70001 : trial.Pick<int64_t>({0, 1, 50, 50, 3000});
  Op op;
  op.num_targets = trial.Pick<int64_t>({1, 7, 257, 2000});
  op.num_sources = trial.OneIn(2) ? op.num_targets : trial.Pick<int64_t>({1, 7, 300});
  op.add_self_loops = trial.OneIn(2), op.ignore_negative = trial.OneIn(2), op.with_origin = trial.OneIn(2);
  Numbers ends = trial.Keys(edges, op.num_sources);
  for (const Number target : trial.Keys(edges, op.num_targets)) ends.push_back(target);
  for (Number &end : ends) end = op.ignore_negative && trial.OneIn(8) ? -1 - end : end;
  op.edge_index = trial.Make(trial.IndexType(), {2, edges}, ends);
  trial.Run(op, &Op::indptr, &Op::indices, &Op::perm, &Op::origin);

  const int64_t loops = op.add_self_loops ? std::min(op.num_sources, op.num_targets) : 0;
  Numbers row(edges + loops), source(edges + loops), origin(edges + loops, -1);
  for (int64_t node = 0; node < loops; ++node) row[edges + node] = source[edges + node] = node;
  for (int64_t edge = 0; edge < edges; ++edge) {
    const Number from = ends[edge], to = ends[edges + edge];
    const bool is_padding = from < 0 || to < 0, is_old_loop = !is_padding && op.add_self_loops && from == to;
    source[edge] = is_padding ? -1 : from;
    row[edge] = is_padding || is_old_loop ? op.num_targets : to;
    if (!is_padding) origin[is_old_loop ? edges + static_cast<int64_t>(to) : edge] = edge;
  }
  const Numbers order = StableOrder(row);
  Numbers offsets = OffsetsOf(row, op.num_targets + 1);
  offsets.pop_back();
  ExpectEqual("indptr", op.indptr, offsets);
  ExpectEqual("indices", op.indices, Taken(source, order));
  ExpectEqual("perm", op.perm, order);
  ExpectEqual("origin", op.origin, op.with_origin ? Taken(origin, order) : Numbers());

  if (edges == 0) return;
  ends[edges + trial.Below(edges)] = op.num_targets;
  op.edge_index = trial.Make(op.edge_index.dtype, {2, edges}, ends);
  ExpectText(trial.Error(op, &Op::indptr, &Op::indices, &Op::perm, &Op::origin), "edge_index_to_csr: edge_index[1, ");
}

}  // namespace gnn::test
