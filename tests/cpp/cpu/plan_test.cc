// The plan is plain data, so any machine can check the choices of every instruction set.
#include "kernel/cpu/engine/plan/plan.h"

#include "tests/cpp/primitives/trial.h"

namespace gnn::test {
namespace {

using cpu::Isa;
using cpu::ReductionFacts;

constexpr int64_t kFew = 1000, kMany = 1 << 20;

cpu::Matrix RowsOf(DType dtype, int64_t rows, int64_t width) {
  cpu::Matrix matrix;
  matrix.dtype = dtype, matrix.width = matrix.stride = width, matrix.element_bytes = SizeOf(dtype);
  matrix.bytes = rows * matrix.RowBytes(), matrix.streaming = cpu::IsStreamed(matrix.bytes);
  return matrix;
}

ReductionFacts InOrder(Reduce reduce, DType dtype, int64_t width, int64_t segments = kFew) {
  return {reduce, RowsOf(dtype, 16 * segments, width), RowsOf(dtype, segments, width)};
}

ReductionFacts Picked(Reduce reduce, int64_t width, int64_t heads) {
  ReductionFacts facts = InOrder(reduce, DType::kFloat32, width);
  facts.is_picked = true, facts.heads = heads;
  return facts;
}

void ExpectPlan(const ReductionFacts &facts, const std::string &expected, Isa isa = Isa::kAvx2) {
  const std::string got = ToString(PlanReduction(facts, isa));
  Require(got == expected, "planned '" + got + "', not '" + expected + "'");
}

void ExpectScatter(Reduce reduce, DType dtype, int64_t width, const std::string &expected) {
  const Grouping scatter = MakeGrouping(Layout::kScatter, 0, {16 * kFew, width}, {16 * kFew, 1}, kFew);
  ReductionFacts facts = InOrder(reduce, dtype, width);
  facts.is_picked = true, facts.scatter = &scatter;
  ExpectPlan(facts, expected);
}

}  // namespace

KERNEL_TEST(PlansOfConsecutiveRows, 1) {
  ExpectPlan(InOrder(Reduce::kSum, DType::kFloat32, 4), "packed sum of float32, to scratch");
  ExpectPlan(InOrder(Reduce::kSum, DType::kFloat32, 3), "general sum of float32, to scratch");
  ExpectPlan(InOrder(Reduce::kMin, DType::kFloat32, 12), "general min of float32, to the output");
  ExpectPlan(InOrder(Reduce::kMin, DType::kFloat32, 12), "general min of float32, to scratch", Isa::kAvx512);
  ExpectPlan(InOrder(Reduce::kMean, DType::kFloat32, 64), "general mean of float32, to scratch");
  ExpectPlan(InOrder(Reduce::kMul, DType::kFloat64, 64), "general mul of float64, to the output");
  ExpectPlan(InOrder(Reduce::kMax, DType::kInt8, 1), "packed max of staged int64, to scratch");
  ExpectPlan(InOrder(Reduce::kMean, DType::kInt32, 5), "exact mean of staged int64, to scratch");
}

KERNEL_TEST(PlansOfLargeOutputs, 1) {
  const std::string loop = cpu::kCore == cpu::Core::kIntel ? "wide" : "quarters";
  ExpectPlan(InOrder(Reduce::kSum, DType::kFloat32, 256, kMany), loop + " sum of float32, to scratch");
  ReductionFacts facts = InOrder(Reduce::kMax, DType::kFloat32, 24, kMany);
  ExpectPlan(facts, "general max of float32, to a stream");
  ExpectPlan(facts, "wide max of float32, to scratch", Isa::kBaseline);
  facts.with_start = true;
  ExpectPlan(facts, "general max of float32, to scratch");
  facts.with_start = false, facts.with_arg = true;
  ExpectPlan(facts, "general max of float32, with args, to scratch");
}

KERNEL_TEST(PlansOfPickedRows, 1) {
  ExpectPlan(Picked(Reduce::kSum, 1, 1), "packed sum of staged float32, to scratch");
  ExpectPlan(Picked(Reduce::kSum, 64, 1), "general sum of float32, per-row weights, to the output");
  ReductionFacts listed = Picked(Reduce::kMean, 200, 1);
  listed.is_listed = true;
  ExpectPlan(listed, "listed mean of float32, per-row weights, to the output");
  listed.reduce = Reduce::kMax, listed.heads = 0;
  ExpectPlan(listed, "general max of float32, to the output");
  ExpectPlan(Picked(Reduce::kSum, 64, 8), "general sum of float32, weights of few heads, to the output");
  ExpectPlan(Picked(Reduce::kSum, 64, 8), "general sum of float32, weights of many heads, to the output", Isa::kNeon);
  ExpectPlan(Picked(Reduce::kMax, 64, 1), "general max of float32, weights of many heads, with args, to the output");
}

KERNEL_TEST(PlansOfScatters, 1) {
  ExpectScatter(Reduce::kSum, DType::kFloat16, 1, "element sum of float16, tables: 1");
  ExpectScatter(Reduce::kMax, DType::kFloat32, 16, "table max of float32, tables: 2");
  ExpectScatter(Reduce::kSum, DType::kFloat32, 256, "general sum of float32, to the output");
  ExpectScatter(Reduce::kMean, DType::kInt64, 1, "exact mean of staged int64, to scratch");
}

}  // namespace gnn::test
