#include "infer/rules/graphs.h"

namespace gnn {

GraphSize CheckGraph(const Checker &check, const Array &indptr, const Array &indices) {
  check.Index("indptr", indptr);
  check.Index("indices", indices);
  check.Rank("indptr", indptr, 1, 1);
  check.Rank("indices", indices, 1, 1);
  const int64_t offsets = LengthOf(indptr, 0);
  check.Require(offsets != 0, "indptr is empty: it needs one more entry than there are rows");
  return {IsKnown(offsets) ? offsets - 1 : kAnyLength, LengthOf(indices, 0)};
}

Shape OffsetsShape(const Checker &check, const char *name, int64_t count) {
  check.Size(name, count);
  check.Require(count < kNoLimit, name, " = ", count, " is too large");
  return {count == kAnyValue ? kAnyLength : count + 1};
}

}  // namespace gnn
