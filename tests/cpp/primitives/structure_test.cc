#include <map>

#include "kernel/common/ops/coo_to_csr.h"
#include "kernel/common/ops/csr_transpose.h"
#include "kernel/common/ops/edge_rank.h"
#include "kernel/common/ops/index_size.h"
#include "tests/cpp/primitives/graph_problem.h"

namespace gnn::test {

KERNEL_TEST(SortingEdges, 20) {
  const int64_t edges = trial.IsLarge() ? 70001 : trial.Pick<int64_t>({0, 1, 50, 3000, 3000, 26000});
  CooToCsr op;
  op.num_rows = trial.Pick<int64_t>({1, 7, 256, 257, 70000});
  Numbers row = trial.Keys(edges, op.num_rows);
  const Numbers col = trial.Keys(edges, 1000);
  if (trial.OneIn(4)) {
    std::sort(row.begin(), row.end());
  } else {
    op.col = trial.Make(trial.IndexType(), {edges}, col);
  }
  op.row = trial.Make(trial.IndexType(), {edges}, row);
  trial.Run(op, &CooToCsr::indptr, &CooToCsr::indices, &CooToCsr::perm);
  const Numbers order = op.col ? StableOrder(row) : Numbers();
  ExpectEqual("indptr", op.indptr, OffsetsOf(row, op.num_rows));
  ExpectEqual("indices", op.indices, Taken(col, order));
  ExpectEqual("perm", op.perm, order);

  if (edges == 0 || (edges > 3000 && !trial.IsLarge())) return;
  trial.Corrupt(op.row, op.num_rows);
  const std::string error = trial.Error(op, &CooToCsr::indptr, &CooToCsr::indices, &CooToCsr::perm);
  Require(error.find(op.col ? "coo_to_csr: row[" : "coo_to_csr: index[") == 0, "a bad row gave '" + error + "'");
}

KERNEL_TEST(Transposes, 25) {
  const GraphProblem graph(trial);
  auto op = graph.Make<CsrTranspose>();
  op.num_cols = graph.columns;
  trial.Run(op, &CsrTranspose::t_indptr, &CsrTranspose::t_indices, &CsrTranspose::t_perm);
  const Numbers order = StableOrder(graph.column_of);
  ExpectEqual("t_indptr", op.t_indptr, OffsetsOf(graph.column_of, graph.columns));
  ExpectEqual("t_indices", op.t_indices, Taken(graph.row_of, order));
  ExpectEqual("t_perm", op.t_perm, order);
}

KERNEL_TEST(EdgeRanks, 20) {
  const int64_t edges = trial.IsLarge() ? 40001 : trial.Pick<int64_t>({0, 1, 50, 2000});
  const auto nodes = [&] {
    const DType dtype = trial.IndexType();
    const int64_t spacing = int64_t{1} << trial.Below(8 * SizeOf(dtype) - 6);
    Numbers values = trial.Keys(edges, 30);
    for (Number &value : values) value *= spacing + 1;
    return trial.Make(dtype, {edges}, values);
  };
  EdgeRank op;
  op.row = nodes();
  op.col = nodes();
  trial.Run(op, &EdgeRank::out);

  const Numbers row = ValuesOf(op.row), col = ValuesOf(op.col);
  std::map<std::pair<Number, Number>, int64_t> ranks;
  for (int64_t edge = 0; edge < edges; ++edge) ranks[{row[edge], col[edge]}];
  int64_t next = 0;
  for (auto &entry : ranks) entry.second = next++;
  Numbers out;
  for (int64_t edge = 0; edge < edges; ++edge) out.push_back(ranks[{row[edge], col[edge]}]);
  ExpectEqual("out", op.out, out);
}

KERNEL_TEST(IndexSizes, 30) {
  IndexSize op;
  op.layout = trial.Pick({Layout::kCsr, Layout::kScatter});
  op.index = trial.Random(trial.IndexType(), {trial.IsLarge() ? 140001 : trial.Pick<int64_t>({0, 1, 2, 4000})});
  trial.Run(op, &IndexSize::out);
  Number size = 0;
  for (const Number entry : ValuesOf(op.index)) size = std::max(size, entry + (op.layout != Layout::kCsr));
  ExpectEqual("out", op.out, {std::min<Number>(size, INT64_MAX)});
}

}  // namespace gnn::test
