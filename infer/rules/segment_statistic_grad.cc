#include "kernel/common/ops/segment_statistic_grad.h"

#include "infer/rules/segments.h"

namespace gnn {

void SegmentStatisticGrad::Infer() {
  const Checker check(caller);
  check.Float("saved", saved);
  check.SameDType("grad", grad, "saved", saved.dtype);
  const SegmentAxis along = CheckSegmentAxis(check, saved, index, layout, dim);
  check.Enum("kind", kind, Statistic::kStdBiased);
  const int64_t segments = CountSegments(check, along, saved, layout, size);
  check.HasShape("grad", grad, IsPerSegment(kind) ? along.Resized(saved, segments) : saved.shape);
  check.Output(out, saved.dtype, saved.shape);
}

Grouping SegmentStatisticGrad::Problem() const {
  return MakeGrouping(layout, dim, saved.shape, index.shape, layout == Layout::kCsr ? index.shape.back() - 1 : *size);
}

}  // namespace gnn
