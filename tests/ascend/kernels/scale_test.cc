// What only shows at size: the work that the model counts, the workspace, and the limits of 32 bits.
#include <sys/mman.h>

#include <memory>

#include "kernel/common/ops/edge_product.h"
#include "kernel/common/ops/gat_attention.h"
#include "kernel/common/ops/sddmm.h"
#include "kernel/common/ops/segment_reduce.h"
#include "kernel/common/ops/spmm.h"
#include "tests/cpp/primitives/graph_problem.h"

namespace gnn::test {
namespace {

void RequireEconomy(Trial &trial, bool with_hub) {
  constexpr int64_t kRows = 300000, kSegments = 20000, kCores = 48;
  Numbers keys(kRows);
  for (Number &key : keys) key = with_hub && !trial.OneIn(10) ? kSegments / 3 : trial.Below(1 + trial.Below(kSegments));
  SegmentReduce op;
  op.reduce = Reduce::kMax;
  op.src = trial.Make(DType::kFloat32, {kRows, 64}, {1, 2, 3});
  op.index = trial.Make(DType::kInt64, {kSegments + 1}, OffsetsOf(keys, kSegments));
  trial.device.core_counts = {kCores};
  trial.Run(op, &SegmentReduce::out, &SegmentReduce::arg);

  // A launch lasts as long as its busiest core.
  int64_t total = 0, busiest = 0;
  for (const auto &launch : trial.device.launches) {
    int64_t most = 0;
    for (const model::Work &work : launch.cores) {
      total += work.bytes_in + work.bytes_out;
      most = std::max(most, work.bytes_in + work.bytes_out);
    }
    busiest += most;
  }
  const double moved = 1.0 * total / (op.src.Bytes() + op.index.Bytes() + op.out.Bytes());
  const double imbalance = 1.0 * busiest * kCores / total;
  Require(moved <= 1.1, "it moves " + std::to_string(moved) + " times the necessary bytes");
  Require(imbalance <= 1.25, "the busiest core has " + std::to_string(imbalance) + " times the mean work");
}

}  // namespace

KERNEL_TEST(EconomyWithSkewedDegrees, 1) { RequireEconomy(trial, false); }
KERNEL_TEST(EconomyWithAHub, 1) { RequireEconomy(trial, true); }

KERNEL_TEST(LongSumOfOnes, 1) {
  constexpr int64_t kRows = 1 << 25;
  SegmentReduce op;
  op.src = trial.Make(DType::kFloat32, {kRows}, {1});
  op.index = trial.Make(DType::kInt32, {2}, {0, kRows});
  trial.device.core_counts = {48};
  trial.Run(op, &SegmentReduce::out, &SegmentReduce::arg);
  ExpectEqual("out", op.out, {kRows});
}

// The rows that are read lie past 2^32 in a mapping whose other pages are never touched.
KERNEL_TEST(RowsPast32Bits, 1) {
  constexpr int64_t kFirst = (int64_t{1} << 32) + 5, kRows = kFirst + 3;
  void *pages = mmap(nullptr, kRows, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  Require(pages != MAP_FAILED, "mmap failed");
  const std::shared_ptr<void> unmap(pages, [](void *mapped) { munmap(mapped, kRows); });
  SegmentReduce op;
  op.src = {pages, DType::kInt8, {kRows}};
  std::iota(op.src.As<int8_t>() + kFirst, op.src.As<int8_t>() + kRows, 10);
  op.index = trial.Make(DType::kInt64, {3}, {kFirst, kFirst + 2, kRows});
  trial.device.borrowed = {op.src};
  trial.Run(op, &SegmentReduce::out, &SegmentReduce::arg);
  ExpectEqual("out", op.out, {21, 12});
}

KERNEL_TEST(FusedWorkspaces, 1) {
  constexpr int64_t kNodes = 100000, kEdges = 3000000;
  const auto floats = [](const Shape &shape) { return Array{nullptr, DType::kFloat32, shape}; };
  const Array indptr{nullptr, DType::kInt64, {kNodes + 1}}, indices{nullptr, DType::kInt64, {kEdges}};
  const auto require_small = [&](auto op) {
    op.Infer();
    const auto bytes = static_cast<int64_t>(ascend::WorkspaceBytes(op, {48}));
    Require(bytes < floats({kEdges, 4, 48}).Bytes() / 10, op.caller + " takes " + std::to_string(bytes) + " bytes");
  };
  Spmm spmm;
  Sddmm sddmm;
  GatAttention attention;
  spmm.indptr = sddmm.indptr = attention.indptr = indptr;
  spmm.indices = sddmm.indices = attention.indices = indices;
  spmm.x = sddmm.a = sddmm.b = attention.x = floats({kNodes, 4, 48});
  attention.score_src = attention.score_dst = floats({kNodes, 4});
  require_small(spmm);
  spmm.transpose_to = kNodes;
  require_small(spmm);
  require_small(sddmm);
  require_small(attention);

  EdgeProduct product;
  product.columns = indices;
  product.factor = product.by_column = spmm.x;
  product.by_edge = floats({kEdges, 4, 48});
  for (const bool is_csr : {false, true}) {
    product.is_csr = is_csr, product.ignore_negative = !is_csr;
    product.rows = is_csr ? indptr : indices;
    for (const Side target : {Side::kRow, Side::kColumn, Side::kEdge}) {
      product.target = target;
      product.size = target == Side::kEdge ? std::nullopt : std::optional(kNodes);
      require_small(product);
    }
  }
}

}  // namespace gnn::test
