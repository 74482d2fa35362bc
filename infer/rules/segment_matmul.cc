#include "kernel/common/ops/segment_matmul.h"

#include "infer/rules/checks.h"

namespace gnn {

void SegmentMatmul::Infer() {
  const Checker check(caller);
  check.Float("x", x);
  check.Index("indptr", indptr);
  check.SameDType("weight", weight, "x", x.dtype);
  check.Require(!transpose_x || !transpose_weight, "only one of x and weight can be transposed");
  check.Rank("x", x, 2, 2);
  check.Rank("indptr", indptr, 1, 1);
  check.Rank("weight", weight, transpose_x ? 2 : 3, transpose_x ? 2 : 3);
  const int64_t offsets = LengthOf(indptr, 0), rows = LengthOf(x, 0), depth = LengthOf(x, 1);
  check.Require(offsets != 0, "indptr is empty: it needs one more entry than there are segments");
  const int64_t segments = IsKnown(offsets) ? offsets - 1 : kAnyLength;
  const int64_t columns = LengthOf(weight, transpose_x || transpose_weight ? 1 : 2);

  if (transpose_x) {
    check.HasShape("weight", weight, {rows, columns});
    return check.Output(out, x.dtype, {segments, depth, columns});
  }
  check.HasShape("weight", weight,
                 transpose_weight ? Shape{segments, columns, depth} : Shape{segments, depth, columns});
  check.Output(out, x.dtype, {rows, columns});
}

}  // namespace gnn
