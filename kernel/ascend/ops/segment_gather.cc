#include "kernel/common/ops/segment_gather.h"

#include "kernel/ascend/stages/spread.h"
#include "kernel/common/error.h"

namespace gnn::ascend {

namespace {

// The same rows as int32, which a copy need not convert, if they are whole words.
Matrix AsWords(const Matrix &matrix) {
  constexpr int64_t kWord = sizeof(int32_t);
  const int64_t bytes = matrix.features * matrix.bytes;
  if (bytes % kWord != 0) return matrix;
  return {matrix.address, DType::kInt32, kWord, matrix.rows, matrix.groups, bytes / kWord};
}

}  // namespace

void Enqueue(const SegmentGather &op, Job &job) {
  job.RequireDType("src", op.src);
  Grouped grouped = CheckGrouping(job, op.Problem(), op.index, "the output");
  if (op.out.Count() == 0) return;
  if (op.arg && grouped.problem.length > INT32_MAX) {
    FailValue(op.caller, "on Ascend, arg needs an axis of at most ", INT32_MAX, " rows, got ", grouped.problem.length);
  }
  if (op.mean) BuildOffsets(job, grouped);

  Spread spread = SpreadOf(op.arg ? Formula::kAtArg : op.mean ? Formula::kMean : Formula::kCopy, grouped, op.out);
  AddOperand(spread, grouped.PerSegment(op.src), By::kSegment);
  if (op.arg) AddOperand(spread, grouped.PerSegment(*op.arg), By::kSegment);
  if (spread.formula == Formula::kCopy) {
    spread.operands[0].matrix = AsWords(spread.operands[0].matrix);
    spread.out = AsWords(spread.out);
  }
  Enqueue(spread, job);
}

GNN_ASCEND_OP(SegmentGather);

}  // namespace gnn::ascend
