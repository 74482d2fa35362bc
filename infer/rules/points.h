// What the shape rules of point clouds share.
#pragma once

#include "infer/rules/checks.h"

namespace gnn {

// Either may be open.
struct PointsSize {
  int64_t points, dims;
};

// Floats of shape [N, D], or [N] for points on a line, and the number of each one's cloud if there is a `batch`.
PointsSize CheckPoints(const Checker &check, const char *name, const Array &points, const char *batch_name,
                       const OptionalArray &batch);

}  // namespace gnn
