// The sort, the range check and the index maps, at the lengths and values where their tiles and their 32 bits show.
#include "kernel/common/ops/coo_to_csr.h"
#include "kernel/common/ops/csr_transpose.h"
#include "kernel/common/ops/edge_index_to_csr.h"
#include "tests/cpp/primitives/graph_problem.h"

namespace gnn::test {

// One core merges several levels of chunks, and many cores several levels of shares.
KERNEL_TEST(LongSorts, 8) {
  const int64_t edges = trial.seed == 0 ? 140001 : trial.Pick<int64_t>({4096, 4097, 20481, 70001});
  const int64_t rows = trial.Pick<int64_t>({1, 300, 9000});
  CsrTranspose op;
  op.num_cols = trial.Pick<int64_t>({2, 5000, 70000});
  Numbers columns = trial.Keys(edges, op.num_cols), row_of = trial.Keys(edges, rows);
  std::sort(row_of.begin(), row_of.end());
  if (trial.seed % 4 == 1) std::sort(columns.begin(), columns.end());
  if (trial.seed % 4 == 2) std::sort(columns.rbegin(), columns.rend());
  op.indptr = trial.Make(trial.IndexType(), {rows + 1}, OffsetsOf(row_of, rows));
  op.indices = trial.Make(trial.IndexType(), {edges}, columns);
  trial.Run(op, &CsrTranspose::t_indptr, &CsrTranspose::t_indices, &CsrTranspose::t_perm);
  const Numbers order = StableOrder(columns);
  ExpectEqual("t_indptr", op.t_indptr, OffsetsOf(columns, op.num_cols));
  ExpectEqual("t_indices", op.t_indices, Taken(row_of, order));
  ExpectEqual("t_perm", op.t_perm, order);
}

// The low word of each is a good index.
KERNEL_TEST(OneBadEntryOf64Bits, 12) {
  constexpr int64_t kEdges = 5000;
  const Number bad = trial.Pick<Number>({0x1p32L, 0x1p32L + 1, 0x1p62L, -0x1p32L, -0x1p63L, 0x1p31L});
  const int64_t at = trial.Pick<int64_t>({0, 2047, 2048, kEdges - 1});
  Numbers rows(kEdges, 1);
  rows[at] = bad;
  CooToCsr op;
  op.num_rows = 3;
  op.row = op.col.emplace(trial.Make(DType::kInt64, {kEdges}, rows));
  ExpectText(trial.Error(op, &CooToCsr::indptr, &CooToCsr::indices, &CooToCsr::perm),
             "coo_to_csr: row[" + std::to_string(at) + "] = " + std::to_string(static_cast<int64_t>(bad)));
}

KERNEL_TEST(OneStepOutOfOrder, 6) {
  constexpr int64_t kEdges = 5000;
  const int64_t at = std::vector<int64_t>{1, 1667, 2048, 2049, 4097, kEdges - 1}[trial.seed % 6];
  Numbers rows(kEdges, 1);
  std::fill(rows.begin() + at, rows.end(), 0);
  CooToCsr op;
  op.num_rows = 2;
  op.row = trial.Make(trial.IndexType(), {kEdges}, rows);
  ExpectText(trial.Error(op, &CooToCsr::indptr, &CooToCsr::indices, &CooToCsr::perm),
             "coo_to_csr: index[" + std::to_string(at) + "]");
}

KERNEL_TEST(SourcesPast32Bits, 1) {
  EdgeIndexToCsr op;
  op.num_sources = int64_t{1} << 40;
  op.num_targets = 2;
  op.edge_index = trial.Make(DType::kInt64, {2, 4}, {0x1p32L + 1, 0x1p31L - 1, 0, 0x1p39L, 1, 0, 1, 0});
  trial.Run(op, &EdgeIndexToCsr::indptr, &EdgeIndexToCsr::indices, &EdgeIndexToCsr::perm, &EdgeIndexToCsr::origin);
  ExpectEqual("indices", op.indices, {0x1p31L - 1, 0x1p39L, 0x1p32L + 1, 0});
}

}  // namespace gnn::test
