// The errors that only Ascend has: what the host refuses, and what the status block keeps.
#include "kernel/ascend/host/ub_plan.h"
#include "kernel/common/error.h"
#include "kernel/common/ops/coo_to_csr.h"
#include "kernel/common/ops/segment_reduce.h"
#include "tests/cpp/primitives/trial.h"

namespace gnn::test {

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
    SegmentReduce op;
    op.caller = "f";
    op.src = {nullptr, dtype, {rows}};
    op.index = {nullptr, DType::kInt64, {2}};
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
