#include "kernel/common/ops/padded_fps.h"

#include "infer/rules/points.h"
#include "kernel/common/points/farthest.h"

namespace gnn {

void PaddedFps::Infer() {
  const Checker check(caller);
  const int64_t points = CheckPoints(check, "x", x, "batch", batch).points;
  check.Require(points <= kMostFpsPoints, "x has ", points, " points, more than the limit of ", kMostFpsPoints);
  if (seed) check.Seed(*seed);
  check.Require(numerator != kAnyValue && denominator != kAnyValue, "ratio must be a constant in a graph");
  check.Require(numerator > 0 && numerator <= denominator && denominator <= kMostFpsPoints, "ratio = ", numerator,
                " / ", denominator, " must be above 0 and at most 1, in terms below 2^31");
  if (count) check.Size("count", *count);
  if (size) check.Size("size", *size);
  int64_t length = AsLength(size);
  if (!size && !batch && IsKnown(points) && count != kAnyValue) {
    length = Quota{numerator, denominator, count.value_or(kByRatio)}.Of(points);
  }
  check.Output(out, batch ? batch->dtype : DType::kInt64, {length});
}

}  // namespace gnn
