#include "infer/rules/segments.h"

namespace gnn {

SegmentAxis CheckSegmentAxis(const Checker &check, const Array &data, const Array &index, Layout layout, int64_t dim) {
  check.Enum("layout", layout, Layout::kPaddedScatter);
  const char *name = IndexName(layout);
  check.Index(name, index);
  check.Rank("src", data, 1, kNoLimit);
  check.Rank(name, index, 1, kNoLimit);
  if (layout == Layout::kCsr && index.HasRank()) {
    check.Require(index.shape.back() != 0, "indptr is empty: it needs one more entry than there are segments");
  }
  if (!data.HasRank()) return {};

  const int64_t rank = data.Rank();
  const bool scatter = IsScatter(layout);
  if (scatter) {
    if (dim == kAnyValue) return {};
    check.Require(dim >= -rank && dim < rank, "dim = ", dim, " is out of range for src of shape ", data.shape);
  }
  if (!index.HasRank()) return {scatter, scatter ? ReducedAxis(layout, dim, rank, 0) : 0};

  check.Require(index.Rank() <= rank, name, " of shape ", index.shape, " has more axes than src of shape ", data.shape);
  const int64_t axis = ReducedAxis(layout, dim, rank, index.Rank());
  if (index.Rank() == 1) return {true, axis, index.shape[0]};
  for (int64_t a = 0; a < index.Rank(); ++a) {
    check.Require(a == axis || index.shape[a] == 1 || Fits(index.shape[a], data.shape[a]), name, " of shape ",
                  index.shape, " does not broadcast to src of shape ", data.shape, " on axis ", a);
  }
  return {true, axis, axis < index.Rank() ? index.shape[axis] : 1};
}

void CheckIndexLength(const Checker &check, const SegmentAxis &along, Layout layout, int64_t length) {
  if (layout == Layout::kCsr || (IsScatter(layout) && along.index_length == 1)) return;
  check.Require(Fits(along.index_length, length), "index has ", along.index_length, " entries for the ", length,
                " rows of src on axis ", along.axis);
}

int64_t CountSegments(const Checker &check, const SegmentAxis &along, const Array &rows, Layout layout,
                      const std::optional<int64_t> &size) {
  CheckIndexLength(check, along, layout, along.Length(rows));
  if (layout == Layout::kCsr) return along.CsrSegments();
  check.Require(size.has_value(), "dim_size is needed");
  check.Size("dim_size", *size);
  return AsLength(*size);
}

}  // namespace gnn
