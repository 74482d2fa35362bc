// The statistics where their method shows: values whose squares do not fit a float, and a size far above the length.
#include <cmath>

#include "kernel/common/ops/segment_statistic.h"
#include "kernel/common/ops/segment_statistic_grad.h"
#include "tests/cpp/primitives/segment_problem.h"

namespace gnn::test {

// Within a segment the magnitudes are alike, or span the whole range, so that tiles and pieces differ in their units.
KERNEL_TEST(StdOfAnyMagnitude, 30) {
  const SegmentProblem problem(trial, trial.Pick({2, 9, 300, 3000}), trial.Pick({1, 3}), trial.Pick({1, 5}));
  const int top = trial.Pick({-135, -83, 0, 66, 125}), spread = trial.Pick({1, 4, top + 140});
  Numbers values = ValuesOf(trial.Random(DType::kFloat32, problem.rows));
  for (Number &value : values) value = std::ldexp(value, top - static_cast<int>(trial.Below(spread)));

  auto op = problem.Make<SegmentStatistic>(problem.segments);
  auto back = problem.Make<SegmentStatisticGrad>(problem.segments);
  op.kind = back.kind = Statistic::kStdBiased;
  op.src = back.saved = trial.Make(DType::kFloat32, problem.rows, values);
  back.grad = trial.Make(DType::kFloat32, problem.PerSegment(), {1});
  values = ValuesOf(op.src);

  Numbers deviations, slopes(values.size());
  for (const auto &members : problem.Members()) {
    const Number count = std::max<size_t>(members.size(), 1);
    Number sum = 0, squares = 0;
    for (const int64_t i : members) sum += values[i];
    for (const int64_t i : members) squares += (values[i] - sum / count) * (values[i] - sum / count);
    const Number deviation = deviations.emplace_back(std::sqrt(squares / count));
    for (const int64_t i : members) slopes[i] = deviation == 0 ? 0 : (values[i] - sum / count) / (count * deviation);
  }
  trial.Run(op, &SegmentStatistic::out);
  ExpectClose("out", op.out, deviations, /*scale=*/1e-39L);
  trial.Run(back, &SegmentStatisticGrad::out);
  ExpectClose("the gradient", back.out, slopes);
}

KERNEL_TEST(SegmentsFarApart, 40) {
  const SegmentProblem problem(trial);
  if (problem.layout == Layout::kCsr) return;
  const int64_t gap = problem.index.dtype == DType::kInt32 ? 7000001 : int64_t{1} << 45;
  Numbers entries = ValuesOf(problem.index);
  for (Number &entry : entries) entry *= gap;

  const auto require_the_same = [&](auto near, auto out) {
    auto far = near;
    far.size = problem.segments * gap;
    if (!entries.empty()) far.index = trial.Make(problem.index.dtype, problem.index.shape, entries);
    trial.Run(near, out);
    const Numbers expected = ValuesOf(near.out);
    far.Infer();
    const auto bytes = static_cast<int64_t>(ascend::WorkspaceBytes(far, {48}));
    Require(bytes < 100 * far.out.Count() + 200000, "a workspace of " + std::to_string(bytes) + " bytes");
    trial.Run(far, out);
    ExpectEqual("out", far.out, expected);

    if (entries.empty()) return;
    trial.Corrupt(far.index, *far.size, problem.IsPadded());
    Require(trial.Error(far, out).find(far.caller + ": index[") == 0, "a bad index was accepted");
  };
  if (trial.OneIn(2)) {
    auto op = problem.Make<SegmentStatistic>(problem.segments);
    op.kind = trial.Pick({Statistic::kSoftmax, Statistic::kLogSoftmax, Statistic::kProdOthers});
    op.src = trial.Random(DType::kFloat32, problem.rows);
    return require_the_same(op, &SegmentStatistic::out);
  }
  auto op = problem.Make<SegmentStatisticGrad>(problem.segments);
  op.kind = trial.Pick({Statistic::kSoftmax, Statistic::kLogSoftmax});
  op.saved = trial.Random(DType::kFloat32, problem.rows);
  op.grad = trial.Random(DType::kFloat32, problem.rows);
  require_the_same(op, &SegmentStatisticGrad::out);
}

KERNEL_TEST(SortKeysPast63Bits, 1) {
  SegmentStatistic op;
  op.src = trial.Make(DType::kFloat32, {2, 2}, {1});
  op.index = trial.Make(DType::kInt64, {2, 2}, {0});
  op.layout = Layout::kScatter;
  op.dim = 1;
  op.size = int64_t{1} << 62;
  op.Infer();
  ExpectThrown(ErrorKind::kValue, op.caller + ": on Ascend, 2 rows of an index",
               [&] { ascend::WorkspaceBytes(op, {1}); });
}

}  // namespace gnn::test
