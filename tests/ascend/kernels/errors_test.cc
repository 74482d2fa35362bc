// The exact errors: what the host refuses, and what kernels report through the status block.
#include "kernel/ascend/host/ub_plan.h"
#include "kernel/common/error.h"
#include "kernel/common/ops/coo_to_csr.h"
#include "kernel/common/ops/segment_reduce.h"
#include "kernel/common/ops/spmm.h"
#include "tests/ascend/kernels/trial.h"

namespace gnn::test {
namespace {

void ExpectText(const std::string &got, const std::string &expected) {
  Require(got.find(expected) == 0, "got '" + got + "', not '" + expected + "'");
}

void ExpectThrown(ErrorKind kind, const std::string &expected, const std::function<void()> &call) {
  try {
    call();
  } catch (const Error &error) {
    Require(error.kind() == kind, expected + " is of the wrong kind");
    return ExpectText(error.what(), expected);
  }
  Require(false, "nothing threw '" + expected + "'");
}

SegmentReduce Reduction(const Array &src, const Array &index, Layout layout) {
  SegmentReduce op;
  op.caller = "f";
  op.src = src;
  op.index = index;
  op.layout = layout;
  op.size = 5;
  return op;
}

}  // namespace

KERNEL_TEST(IndexMessages, 1) {
  const auto error = [&](Layout layout, const Shape &rows, const Shape &shape, const Numbers &entries) {
    auto op = Reduction(trial.Random(DType::kFloat32, rows), trial.Make(DType::kInt64, shape, entries), layout);
    return trial.Error(op, &SegmentReduce::out, &SegmentReduce::arg);
  };
  ExpectText(error(Layout::kCsr, {7}, {4}, {0, 2, 5, 9}), "f: indptr[3] = 9 is past the 7 rows of src");
  ExpectText(error(Layout::kCsr, {2, 7}, {2, 2}, {0, 7, 3, 1}), "f: indptr[1, 1] = 1 is below the 3 before it");
  ExpectText(error(Layout::kCsr, {7, 0}, {2}, {-1, 2}), "f: indptr[0] = -1 is negative");
  ExpectText(error(Layout::kCoo, {3}, {3}, {0, 2, 1}), "f: index[2] = 1 is below the 2 before it");
  ExpectText(error(Layout::kScatter, {3}, {3}, {4, 5, 6}), "f: index[1] = 5 is out of range for size 5");
}

// With nothing to clamp an index to, it must not be followed at all.
KERNEL_TEST(IndicesIntoNothing, 1) {
  Spmm op;
  op.x = trial.Random(DType::kFloat32, {0, 4});
  op.indptr = trial.Make(DType::kInt32, {2}, {0, 2});
  op.indices = trial.Make(DType::kInt32, {2}, {0, 0});
  ExpectText(trial.Error(op, &Spmm::out, &Spmm::arg), "spmm: indices[0] = 0 is out of range for size 0");
}

KERNEL_TEST(TheFirstFaultStays, 1) {
  std::vector<char> status(ascend::kStatusBytes);
  for (const Number key : {0, -7, 0, -8}) {
    CooToCsr op;
    op.row = trial.Make(DType::kInt32, {1}, {key});
    op.num_rows = 1;
    op.Infer();
    op.indptr = trial.Make(DType::kInt32, {2}, {0});
    std::vector<char> workspace(ascend::WorkspaceBytes(op, {3}));
    model::Session session;
    session.Map("row", op.row.data, op.row.Bytes(), model::Role::kInput);
    session.Map("indptr", op.indptr.data, op.indptr.Bytes(), model::Role::kOutput);
    session.Map("the workspace", workspace.data(), workspace.size(), model::Role::kWorkspace);
    session.Map("the status block", status.data(), status.size(), model::Role::kState);
    ascend::Launch(op, {3}, nullptr, workspace.data(), status.data());
  }
  ExpectThrown(ErrorKind::kValue, "coo_to_csr: index[0] = -7 is negative", [&] { ascend::RaiseStatus(status.data()); });
}

// There is no session, so the model would reject a launch that came before the error.
KERNEL_TEST(Refusals, 1) {
  const auto launch = [](DType dtype, int64_t rows, Reduce reduce) {
    auto op = Reduction({nullptr, dtype, {rows}}, {nullptr, DType::kInt64, {2}}, Layout::kCsr);
    op.reduce = reduce;
    op.with_arg = IsExtremum(reduce);
    op.Infer();
    ascend::Launch(op, {48}, nullptr, nullptr, nullptr);
  };
  constexpr int64_t kLong = int64_t{1} << 31;
  ExpectThrown(ErrorKind::kType, "f: src is float64", [&] { launch(DType::kFloat64, 3, Reduce::kSum); });
  ExpectThrown(ErrorKind::kValue, "f: on Ascend, arg needs", [&] { launch(DType::kFloat32, kLong, Reduce::kMax); });
  ExpectThrown(ErrorKind::kValue, "f: on Ascend, this integer", [&] { launch(DType::kInt64, kLong, Reduce::kMean); });
  ExpectThrown(ErrorKind::kValue, "Ascend tiling: 12 tiles of 200 rows do not fit",
               [] { ascend::PlanTiles({64, 200, 200, 1, 8, 8, 10}); });
}

}  // namespace gnn::test
