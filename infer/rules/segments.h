// The shape checks of the segment primitives.
#pragma once

#include "infer/rules/checks.h"
#include "kernel/common/grouping.h"

namespace gnn {

// What the index and `dim` say about the reduced axis. Lengths are kAnyLength while open.
struct SegmentAxis {
  // False while an open rank hides which axis is reduced.
  bool known = false;
  int64_t axis = 0;
  // The index's extent along the axis: offsets for CSR, positions otherwise.
  int64_t index_length = kAnyLength;

  // `data`'s shape with `length` on the reduced axis.
  Shape Resized(const Array &data, int64_t length) const {
    return known ? WithLength(data.shape, axis, length) : Shape(data.HasRank() ? data.Rank() : 1, Open(data));
  }
  int64_t Length(const Array &data) const { return known ? LengthOf(data, axis) : kAnyLength; }
  int64_t CsrSegments() const { return IsKnown(index_length) ? index_length - 1 : kAnyLength; }

 private:
  static int64_t Open(const Array &data) { return data.HasRank() ? kAnyLength : kAnyRank; }
};

// Checks the index against every axis of `data` but the reduced one.
SegmentAxis CheckSegmentAxis(const Checker &check, const Array &data, const Array &index, Layout layout, int64_t dim);

// Checks that the index covers an axis of `length` positions.
void CheckIndexLength(const Checker &check, const SegmentAxis &along, Layout layout, int64_t length);

// Checks `rows`, which has one row per position, and returns the number of segments: kAnyLength while it is open.
int64_t CountSegments(const Checker &check, const SegmentAxis &along, const Array &rows, Layout layout,
                      const std::optional<int64_t> &size);

}  // namespace gnn
