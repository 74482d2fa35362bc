// An element-wise formula with a result for each position, of operands that are picked by the position, by its segment
// or by its neighbour: the kernel behind gathers, the second half of the statistics and sddmm. Positions that no
// segment covers get 0.
#pragma once

#include "kernel/ascend/host/job.h"
#include "kernel/ascend/stages/fold.h"
#include "kernel/ascend/stages/grouped.h"

namespace gnn::ascend {

constexpr int32_t kMaxOperands = 6;

// With their operands. All but the first three are for floats.
enum class Formula : int32_t {
  kZero,            //
  kCopy,            // x
  kAtArg,           // x, arg: x where arg is the position, else 0
  kMean,            // x: x over the segment's size
  kSoftmax,         // x, and kExpSum's max and sum
  kLogSoftmax,      // as kSoftmax
  kLogSumExpGrad,   // as kSoftmax, then grad
  kSoftmaxGrad,     // output, grad, sum of their product
  kLogSoftmaxGrad,  // output, grad, sum of grad, max of output
  kStdGrad,         // x, kMoments' four, grad
  kAdd,             // a, b; this and the rest are EdgeOp's
  kSub,
  kMul,
  kLeakyAdd,
  kLeakySlope,
};

enum class By : int32_t { kPosition, kSegment, kNeighbour };

struct Operand {
  Matrix matrix;
  By by;
};

struct Spread {
  Formula formula;
  Segments segments;
  // Each position's segment. When it is absent, the offsets of `segments` say.
  LanedIndex owner;
  // Whether there is instead one position for each segment.
  bool is_per_segment;
  // Whether a position with a negative owner is padding, and gets 0.
  bool is_padded;
  // Each position's neighbour.
  IndexArray neighbours;
  Operand operands[kMaxOperands];
  int32_t operand_count;
  // Optional, for floats: multiplies the result, position by position.
  Matrix scale;
  float negative_slope;
  Matrix out;
};

void Enqueue(const Spread &spread, Job &job);

inline Spread SpreadOf(Formula formula, const Grouped &grouped, const Array &out) {
  Spread spread{};
  spread.formula = formula;
  spread.segments = grouped.segments;
  spread.owner = grouped.owner;
  spread.is_padded = grouped.problem.is_padded;
  spread.out = grouped.Positions(out);
  return spread;
}

inline void AddOperand(Spread &spread, const Matrix &matrix, By by) {
  spread.operands[spread.operand_count++] = {matrix, by};
}

inline void FillWithZeros(Job &job, const Matrix &out) {
  Spread spread{};
  spread.formula = Formula::kZero;
  spread.segments.lanes = 1;
  spread.out = out;
  Enqueue(spread, job);
}

// Enqueues `fold` into float32 workspace, and adds its first `outputs` outputs as operands.
inline void AddFolded(Spread &spread, Fold fold, int32_t outputs, Job &job) {
  for (int32_t i = 0; i < outputs; ++i) {
    fold.out[i] = job.NewMatrix(DType::kFloat32, fold.segments.lanes, fold.segments.count, fold.src.features);
    AddOperand(spread, fold.out[i], By::kSegment);
  }
  Enqueue(fold, job);
}

}  // namespace gnn::ascend
