#include "kernel/common/ops/segment_gather.h"
#include "kernel/common/ops/segment_reduce.h"
#include "kernel/common/ops/segment_statistic.h"
#include "kernel/common/ops/segment_statistic_grad.h"
#include "tests/cpp/primitives/reference.h"
#include "tests/cpp/primitives/segment_problem.h"

namespace gnn::test {
namespace {

// Factors whose products stay in range in any order: mostly 1 and -1, with a few zeros and some near 1.
Array Factors(Trial &trial, DType dtype, const Shape &shape) {
  if (!IsFloat(dtype)) return trial.Random(dtype, shape);
  Numbers values(Product(shape, 0, shape.size()));
  const int64_t rarity = trial.IsLarge() ? 100 : 1;
  for (Number &value : values) value = trial.OneIn(40 * rarity) ? trial.Pick({0.875, 1.125}) : trial.OneIn(2) ? 1 : -1;
  for (Number &value : values) value = trial.OneIn(500 * rarity) ? 0 : value;
  return trial.Make(dtype, shape, values);
}

SegmentReduce RandomReduce(Trial &trial, const SegmentProblem &problem) {
  auto op = problem.Make<SegmentReduce>(problem.segments);
  op.reduce = static_cast<Reduce>(trial.Below(5));
  op.with_arg = IsExtremum(op.reduce) && !trial.OneIn(3);
  const DType dtype = trial.AnyType();
  const auto data = [&](const Shape &shape) {
    return op.reduce == Reduce::kMul ? Factors(trial, dtype, shape) : trial.Random(dtype, shape, {kInf, -kInf, kNaN});
  };
  op.src = data(problem.rows);
  if (trial.OneIn(3)) op.optional_out = data(problem.PerSegment());
  return op;
}

SegmentGather RandomGather(Trial &trial, const SegmentProblem &problem) {
  auto op = problem.Make<SegmentGather>(problem.length);
  op.src = trial.Random(trial.AnyType(), problem.PerSegment(), {kInf, kNaN});
  op.mean = IsFloat(op.src.dtype) && trial.OneIn(2);
  if (op.mean || trial.OneIn(2)) return op;
  Numbers arg;
  for (const auto &members : problem.Members()) {
    const bool none = members.empty() || trial.OneIn(5);
    arg.push_back(none ? problem.length : problem.PositionOf(members[trial.Below(members.size())]));
  }
  op.arg = trial.Make(problem.index.dtype, op.src.shape, arg);
  return op;
}

bool IsStd(Statistic kind) { return kind == Statistic::kStd || kind == Statistic::kStdBiased; }

Array StatisticInput(Trial &trial, Statistic kind, const Shape &shape) {
  const DType dtype = trial.FloatType();
  if (kind == Statistic::kProdOthers) return Factors(trial, dtype, shape);
  if (!IsStd(kind)) return trial.Random(dtype, shape, {-kInf, -kInf, -kInf, -kInf, 20000, -20000, kInf, kNaN});
  Numbers values = ValuesOf(trial.Random(dtype, shape));
  for (Number &value : values) value += dtype == DType::kFloat32 ? 1e6 : 0;
  return trial.Make(dtype, shape, values);
}

SegmentStatistic RandomStatistic(Trial &trial, const SegmentProblem &problem) {
  auto op = problem.Make<SegmentStatistic>(problem.segments);
  op.kind = static_cast<Statistic>(trial.Below(6));
  op.src = StatisticInput(trial, op.kind, problem.rows);
  return op;
}

Number Divisor(Statistic kind, const Numbers &x) {
  return std::max<Number>(x.size() - 1.0L * (kind == Statistic::kStd), 1);
}

Number Std(Statistic kind, const Numbers &x) {
  const Number mean = x.empty() ? 0 : Sum(x) / x.size();
  Number squares = 0;
  for (const Number value : x) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / Divisor(kind, x));
}

Numbers PerPosition(Statistic kind, const Numbers &x) {
  Numbers out = LogSoftmax(x);
  for (Number &value : out) value = kind == Statistic::kSoftmax ? std::exp(value) : value;
  if (kind != Statistic::kProdOthers) return out;
  const auto zeros = std::count(x.begin(), x.end(), 0);
  Number nonzero = 1;
  for (const Number value : x) nonzero *= value == 0 ? 1 : value;
  for (size_t i = 0; i < x.size(); ++i) out[i] = zeros > (x[i] == 0) ? 0 : x[i] == 0 ? nonzero : nonzero / x[i];
  return out;
}

// `grad` has one value for the kinds with a result per segment.
Numbers Gradient(Statistic kind, const Numbers &saved, const Numbers &grad) {
  const bool masked = LogSumExp(saved) == -kInf;
  const Number deviation = Std(kind, saved), sum = Sum(saved), grads = Sum(grad);
  Number products = 0;
  for (size_t i = 0; i < grad.size() && i < saved.size(); ++i) products += saved[i] * grad[i];
  Numbers out = PerPosition(Statistic::kSoftmax, saved);
  for (size_t i = 0; i < saved.size(); ++i) {
    if (kind == Statistic::kSoftmax) out[i] = saved[i] * (grad[i] - products);
    if (kind == Statistic::kLogSoftmax) out[i] = masked ? 0 : grad[i] - std::exp(saved[i]) * grads;
    if (kind == Statistic::kLogSumExp) out[i] *= grad[0];
    if (!IsStd(kind)) continue;
    out[i] = deviation == 0 ? 0 : grad[0] * (saved[i] - sum / saved.size()) / (Divisor(kind, saved) * deviation);
  }
  return out;
}

void CheckReduction(Trial &trial, const SegmentProblem &problem) {
  SegmentReduce op = RandomReduce(trial, problem);
  trial.Run(op, &SegmentReduce::out, &SegmentReduce::arg);

  const Numbers src = ValuesOf(op.src), start = op.optional_out ? ValuesOf(*op.optional_out) : Numbers();
  Numbers out, arg;
  for (const auto &members : problem.Members()) {
    const auto first = op.optional_out ? std::optional(start[out.size()]) : std::nullopt;
    const Reduced reduced = ReduceValues(op.reduce, op.src.dtype, At(src, members), first);
    out.push_back(reduced.value);
    if (op.with_arg) arg.push_back(reduced.winner < 0 ? problem.length : problem.PositionOf(members[reduced.winner]));
  }
  ExpectClose("out", op.out, out);
  ExpectEqual("arg", op.arg, arg);
}

}  // namespace

KERNEL_TEST(Reductions, 150) { CheckReduction(trial, SegmentProblem(trial)); }

// The CPU splits these among several tables, and a table of wide rows among threads.
KERNEL_TEST(LongScatters, 30) {
  const int64_t elements = !TestDevice::kTakesLargeProblems ? 3001 : trial.seed % 10 == 9 ? 2200001 : 140001;
  const int64_t segments = trial.Pick({3, 300}), features = trial.Width();
  CheckReduction(trial, SegmentProblem(trial, elements / features, segments, features));
}

KERNEL_TEST(Gathers, 60) {
  const SegmentProblem problem(trial);
  SegmentGather op = RandomGather(trial, problem);
  trial.Run(op, &SegmentGather::out);

  const Numbers src = ValuesOf(op.src), arg = op.arg ? ValuesOf(*op.arg) : Numbers();
  const auto members = problem.Members();
  Numbers out(op.out.Count(), 0);
  for (size_t i = 0; i < members.size(); ++i) {
    for (const int64_t element : members[i]) {
      if (!op.arg || arg[i] == problem.PositionOf(element)) out[element] = src[i] / (op.mean ? members[i].size() : 1);
    }
  }
  ExpectClose("out", op.out, out);
}

KERNEL_TEST(Statistics, 60) {
  const SegmentProblem problem(trial);
  SegmentStatistic op = RandomStatistic(trial, problem);
  trial.Run(op, &SegmentStatistic::out);

  const Numbers src = ValuesOf(op.src);
  const auto members = problem.Members();
  Numbers out(op.out.Count(), 0);
  for (size_t i = 0; i < members.size(); ++i) {
    const Numbers x = At(src, members[i]);
    if (IsPerSegment(op.kind)) {
      out[i] = IsStd(op.kind) ? Std(op.kind, x) : LogSumExp(x);
    } else {
      const Numbers values = PerPosition(op.kind, x);
      for (size_t j = 0; j < x.size(); ++j) out[members[i][j]] = values[j];
    }
  }
  ExpectClose("out", op.out, out);
}

KERNEL_TEST(StatisticGradients, 40) {
  const SegmentProblem problem(trial);
  auto op = problem.Make<SegmentStatisticGrad>(problem.segments);
  op.kind = static_cast<Statistic>(trial.Below(5));
  op.saved = StatisticInput(trial, op.kind, problem.rows);
  const auto members = problem.Members();
  if (!IsPerSegment(op.kind)) {
    Numbers output = ValuesOf(op.saved);
    for (const auto &elements : members) {
      const Numbers values = PerPosition(op.kind, At(output, elements));
      for (size_t j = 0; j < values.size(); ++j) output[elements[j]] = values[j];
    }
    op.saved = trial.Make(op.saved.dtype, problem.rows, output);
  }
  op.grad = trial.Random(op.saved.dtype, IsPerSegment(op.kind) ? problem.PerSegment() : problem.rows);
  trial.Run(op, &SegmentStatisticGrad::out);

  const Numbers saved = ValuesOf(op.saved), grad = ValuesOf(op.grad);
  Numbers out(op.out.Count(), 0);
  for (size_t i = 0; i < members.size(); ++i) {
    const Numbers values =
        Gradient(op.kind, At(saved, members[i]), IsPerSegment(op.kind) ? Numbers{grad[i]} : At(grad, members[i]));
    for (size_t j = 0; j < values.size(); ++j) out[members[i][j]] = values[j];
  }
  ExpectClose("out", op.out, out, 4);
}

KERNEL_TEST(PaddingWithNoSegments, 8) {
  const int64_t length = trial.Pick({1, 70, 3000}), width = trial.Width();
  SegmentProblem problem(trial, length, 1, width);
  problem.layout = Layout::kPaddedScatter, problem.segments = 0;
  problem.index = trial.Make(trial.IndexType(), problem.index.shape, {-1, -5});
  const Numbers zeros(length * width, 0);
  SegmentReduce reduce = RandomReduce(trial, problem);
  trial.Run(reduce, &SegmentReduce::out, &SegmentReduce::arg);
  SegmentGather gather = RandomGather(trial, problem);
  trial.Run(gather, &SegmentGather::out);
  ExpectEqual("gathered", gather.out, zeros);
  SegmentStatistic statistic = RandomStatistic(trial, problem);
  trial.Run(statistic, &SegmentStatistic::out);
  ExpectEqual("statistic", statistic.out, IsPerSegment(statistic.kind) ? Numbers() : zeros);
}

KERNEL_TEST(BadSegmentIndices, 40) {
  const SegmentProblem problem(trial);
  if (problem.index.Count() == 0) return;
  SegmentReduce reduce = RandomReduce(trial, problem);
  SegmentGather gather = RandomGather(trial, problem);
  SegmentStatistic statistic = RandomStatistic(trial, problem);
  trial.Corrupt(problem.index, problem.layout == Layout::kCsr ? problem.length : problem.segments, problem.IsPadded());
  const std::string name = std::string(": ") + IndexName(problem.layout) + "[";
  Require(trial.Error(reduce, &SegmentReduce::out, &SegmentReduce::arg).find(reduce.caller + name) == 0, "reduce");
  Require(trial.Error(gather, &SegmentGather::out).find(gather.caller + name) == 0, "gather");
  Require(trial.Error(statistic, &SegmentStatistic::out).find(statistic.caller + name) == 0, "statistic");
}

}  // namespace gnn::test
