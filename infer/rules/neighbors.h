// What the shape rules of the searches for neighbours share.
#pragma once

#include <cstdio>

#include "infer/rules/points.h"
#include "kernel/common/neighbors.h"

namespace gnn {

inline void CheckRadius(const Checker &check, int64_t r_bits) {
  check.Require(r_bits != kAnyValue, "r must be a constant in a graph");
  if (RadiusOf(r_bits) >= 0) return;
  char text[32];
  std::snprintf(text, sizeof(text), "%g", RadiusOf(r_bits));
  check.Require(false, "r = ", text, " is not a number of at least 0");
}

inline PointsSize CheckSearched(const Checker &check, const char *name, const Array &points, const char *batch_name,
                                const OptionalArray &batch) {
  const PointsSize size = CheckPoints(check, name, points, batch_name, batch);
  check.Require(size.points <= kMostSearchedPoints, name, " has ", size.points, " points, more than the limit of ",
                kMostSearchedPoints);
  return size;
}

}  // namespace gnn
