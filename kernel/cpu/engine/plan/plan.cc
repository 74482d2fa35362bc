#include "kernel/cpu/engine/plan/plan.h"

#include <limits>

namespace gnn::cpu {
namespace {

DType AccumulatorOf(DType dtype) {
  return !IsFloat(dtype) ? DType::kInt64 : dtype == DType::kFloat64 ? dtype : DType::kFloat32;
}

bool IsPackable(Isa isa, Reduce reduce, DType dtype, int64_t width) {
  return (width & (width - 1)) == 0 && width <= MostPackedColumns(isa, reduce, SizeOf(AccumulatorOf(dtype)));
}

// To widen small integers, or to make short rows that lie apart packable.
bool IsStaged(const ReductionFacts &facts, Isa isa) {
  const Matrix &source = facts.source;
  if (!IsFloat(source.dtype) && source.dtype != DType::kInt64) return true;
  if (!facts.may_stage || (source.IsDense() && !facts.is_picked)) return false;
  return source.width == 1 ||
         (facts.heads == 0 && source.dtype == DType::kFloat32 && source.RowBytes() <= kMostStagedBytes &&
          IsPackable(isa, facts.reduce, source.dtype, source.width));
}

Weights ChooseWeights(const ReductionFacts &facts, int64_t lanes) {
  if (facts.heads == 0) return Weights::kNone;
  if (IsExtremum(facts.reduce)) return Weights::kManyHeads;
  if (facts.heads == 1) return Weights::kPerRow;
  return facts.heads <= lanes ? Weights::kFewHeads : Weights::kManyHeads;
}

bool IsOnePass(const ReductionPlan &plan, Isa isa, int64_t width, int64_t lanes) {
  return CountsFor(isa, plan.dtype, plan.reduce, plan.weights, plan.with_arg).Has((width + lanes - 1) / lanes);
}

bool SuitsListed(const ReductionFacts &facts, const ReductionPlan &plan) {
  const bool is_sum = (plan.reduce == Reduce::kSum || plan.reduce == Reduce::kMean) && !facts.with_start;
  return facts.is_listed && is_sum && facts.heads <= 1 && AccumulatorOf(plan.dtype) == DType::kFloat32 &&
         facts.source.IsDense() && facts.source.width > 0;
}

Loop ChooseLoop(const ReductionFacts &facts, const ReductionPlan &plan, Isa isa, int64_t lanes) {
  const Matrix &source = facts.source;
  const bool is_plain = plan.is_staged || (source.IsDense() && !facts.is_picked && facts.heads == 0);
  if (!is_plain) return SuitsListed(facts, plan) ? Loop::kListed : Loop::kGeneral;
  if (IsPackable(isa, plan.reduce, plan.dtype, source.width)) return Loop::kPacked;
  if (!IsFloat(plan.dtype) || plan.reduce == Reduce::kMul || plan.with_arg || source.width < lanes)
    return Loop::kGeneral;
  if (SuitsQuarters(isa, source.bytes, source.element_bytes, source.width)) return Loop::kQuarters;
  return IsOnePass(plan, isa, source.width, lanes) ? Loop::kGeneral : Loop::kWide;
}

Sink ChooseSink(const ReductionFacts &facts, const ReductionPlan &plan, Isa isa, int64_t lanes) {
  const Matrix &out = facts.out;
  // The loops write whole vectors, which only a row of at least that length has room for.
  if (!out || !out.IsDense() || out.width < lanes || facts.with_start) return Sink::kScratch;
  const DType accumulator = AccumulatorOf(plan.dtype);
  if (plan.loop == Loop::kListed)
    return out.dtype == accumulator && !IsStreamed(out.bytes) ? Sink::kOutput : Sink::kScratch;
  if (!out.streaming) return out.dtype == accumulator && plan.reduce != Reduce::kMean ? Sink::kOutput : Sink::kScratch;
  const bool is_aligned = reinterpret_cast<uintptr_t>(out.data) % out.element_bytes == 0;
  const bool can_stream =
      CanStream(plan.dtype, plan.reduce, plan.with_arg) && plan.loop == Loop::kGeneral && out.dtype == plan.dtype;
  return can_stream && IsOnePass(plan, isa, out.width, lanes) && is_aligned ? Sink::kStream : Sink::kScratch;
}

ReductionPlan PlanTables(const ReductionFacts &facts) {
  const Grouping &scatter = *facts.scatter;
  const DType dtype = facts.source.dtype;
  const bool is_element_sum = facts.reduce == Reduce::kSum && AccumulatorOf(dtype) == DType::kFloat32 &&
                              scatter.features == 1 && SumsElements(scatter.length, scatter.segments);
  ReductionPlan plan{is_element_sum ? Loop::kElementSums : Loop::kTable, facts.reduce, false, dtype};
  plan.with_arg = facts.with_arg;
  plan.tables = CountTables(scatter.Lanes(), scatter.length, scatter.segments, scatter.features);
  return plan;
}

}  // namespace

bool SuitsTables(const Grouping &scatter) {
  return scatter.layout == Layout::kScatter && !IsBetterSorted(scatter.length, scatter.segments, scatter.features) &&
         scatter.Lanes() * scatter.length * scatter.features > 0 && scatter.segments > 0 &&
         scatter.length <= std::numeric_limits<int32_t>::max();
}

ReductionPlan PlanReduction(const ReductionFacts &facts, Isa isa) {
  const DType dtype = facts.source.dtype, accumulator = AccumulatorOf(dtype);
  if (!IsFloat(dtype) && facts.reduce == Reduce::kMean) {
    ReductionPlan plan{Loop::kExactMean, facts.reduce, true, accumulator};
    plan.tile = kExactMeanTile;
    return plan;
  }
  if (facts.scatter != nullptr && SuitsTables(*facts.scatter)) return PlanTables(facts);

  const int64_t lanes = VectorBytes(isa) / SizeOf(accumulator);
  ReductionPlan plan;
  plan.reduce = facts.reduce;
  plan.is_staged = IsStaged(facts, isa);
  plan.dtype = plan.is_staged ? accumulator : dtype;
  plan.weights = plan.is_staged ? Weights::kNone : ChooseWeights(facts, lanes);
  plan.with_arg = facts.with_arg || (IsExtremum(facts.reduce) && plan.weights != Weights::kNone);
  plan.loop = ChooseLoop(facts, plan, isa, lanes);
  plan.sink = ChooseSink(facts, plan, isa, lanes);
  plan.tile = plan.is_staged                 ? kStagedTile
              : plan.loop == Loop::kQuarters ? kQuartersTile
              : plan.sink == Sink::kStream   ? kStreamedTile
                                             : kReductionTile;
  return plan;
}

ReductionPlan PlanScratch(Reduce reduce, DType dtype, int64_t width, Isa isa) {
  Matrix rows;
  rows.dtype = dtype, rows.width = rows.stride = width, rows.element_bytes = SizeOf(dtype);
  return PlanReduction({reduce, rows}, isa);
}

std::string ToString(const ReductionPlan &plan) {
  constexpr const char *kLoops[] = {"general", "wide", "quarters", "packed", "listed", "exact", "table", "element"};
  constexpr const char *kReductions[] = {"sum", "mean", "mul", "min", "max"};
  constexpr const char *kWeights[] = {"", ", per-row weights", ", weights of few heads", ", weights of many heads"};
  constexpr const char *kSinks[] = {"scratch", "the output", "a stream"};
  const auto name = [](const auto &names, auto value) { return names[static_cast<int>(value)]; };
  std::string text = name(kLoops, plan.loop);
  text.append(" ").append(name(kReductions, plan.reduce)).append(plan.is_staged ? " of staged " : " of ");
  text.append(NameOf(plan.dtype)).append(name(kWeights, plan.weights)).append(plan.with_arg ? ", with args" : "");
  if (plan.tables > 0) return text.append(", tables: ").append(std::to_string(plan.tables));
  return text.append(", to ").append(name(kSinks, plan.sink));
}

}  // namespace gnn::cpu
