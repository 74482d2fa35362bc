#include "kernel/common/ops/segment_reduce.h"

#include "infer/rules/segments.h"

namespace gnn {

void SegmentReduce::Infer() {
  const Checker check(caller);
  check.Numeric("src", src);
  if (optional_out) check.SameDType("optional_out", *optional_out, "src", src.dtype);
  const SegmentAxis along = CheckSegmentAxis(check, src, index, layout, dim);
  check.Enum("reduce", reduce, Reduce::kMax);
  check.Require(!with_arg || IsExtremum(reduce), "only min and max have an arg");
  if (with_arg) check.Holds(IndexName(layout), index.dtype, along.Length(src));

  // optional_out sets the number of segments, so `size` only has to be a size.
  if (optional_out && size) check.Size("dim_size", *size);
  Shape shape = along.Resized(src, CountSegments(check, along, src, layout, optional_out ? kAnyValue : size));
  if (optional_out) shape = check.HasShape("optional_out", *optional_out, shape);
  check.Output(arg, index.dtype, with_arg ? shape : Shape{0});
  check.Output(out, src.dtype, std::move(shape));
}

Grouping SegmentReduce::Problem() const {
  return MakeGrouping(layout, dim, src.shape, index.shape,
                      out.shape[ReducedAxis(layout, dim, src.Rank(), index.Rank())]);
}

}  // namespace gnn
