#include "kernel/common/ops/segment_gather.h"

#include "infer/rules/segments.h"

namespace gnn {

void SegmentGather::Infer() {
  const Checker check(caller);
  check.Numeric("src", src);
  if (mean) check.Float("src", src);
  const SegmentAxis along = CheckSegmentAxis(check, src, index, layout, dim);
  if (arg) {
    check.SameDType("arg", *arg, IndexName(layout), index.dtype);
    check.HasShape("arg", *arg, src.shape);
    check.Require(!mean, "arg and mean exclude each other");
  }
  if (layout == Layout::kCsr) {
    check.Require(size.has_value(), "output_size is needed");
    check.Require(Fits(along.CsrSegments(), along.Length(src)), "indptr has ", along.CsrSegments(),
                  " segments for the ", along.Length(src), " rows of src on axis ", along.axis);
  }
  if (size) check.Size("output_size", *size);
  const int64_t length = size ? AsLength(*size) : along.index_length;
  CheckIndexLength(check, along, layout, length);
  check.Output(out, src.dtype, along.Resized(src, length));
}

Grouping SegmentGather::Problem() const {
  return MakeGrouping(layout, dim, out.shape, index.shape,
                      src.shape[ReducedAxis(layout, dim, src.Rank(), index.Rank())]);
}

}  // namespace gnn
