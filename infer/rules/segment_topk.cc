#include "kernel/common/ops/segment_topk.h"

#include "infer/rules/checks.h"

namespace gnn {

void SegmentTopk::Infer() {
  const Checker check(caller);
  check.Numeric("src", src);
  check.Index("indptr", indptr);
  check.Rank("src", src, 1, 1);
  check.Rank("indptr", indptr, 1, 1);
  const int64_t offsets = LengthOf(indptr, 0);
  check.Require(offsets != 0, "indptr is empty: it needs one more entry than there are segments");
  check.Size("k", k);
  if (k_each) {
    check.Index("k", *k_each);
    check.Rank("k", *k_each, 0, 1);
    if (k_each->HasShape() && k_each->Count() != 1) {
      check.HasShape("k", *k_each, {IsKnown(offsets) ? offsets - 1 : kAnyLength});
    }
  }
  if (size) check.Size("size", *size);
  check.Output(out_indptr, indptr.dtype, {offsets});
  check.Output(positions, indptr.dtype, {AsLength(size)});
}

}  // namespace gnn
