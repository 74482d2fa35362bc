#include "kernel/common/ops/segment_statistic.h"

#include "infer/rules/segments.h"

namespace gnn {

void SegmentStatistic::Infer() {
  const Checker check(caller);
  check.Float("src", src);
  const SegmentAxis along = CheckSegmentAxis(check, src, index, layout, dim);
  check.Enum("kind", kind, Statistic::kProdOthers);
  const int64_t segments = CountSegments(check, along, src, layout, size);
  check.Output(out, src.dtype, IsPerSegment(kind) ? along.Resized(src, segments) : src.shape);
}

Grouping SegmentStatistic::Problem() const {
  return MakeGrouping(layout, dim, src.shape, index.shape, layout == Layout::kCsr ? index.shape.back() - 1 : *size);
}

}  // namespace gnn
