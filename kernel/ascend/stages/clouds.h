// Checks of point clouds, which report through the status block (status.h).
#pragma once

#include "kernel/ascend/host/job.h"

namespace gnn::ascend {

// Which cloud each of `points` rows is in. Kernels read it through device/clouds.h.
struct Clouds {
  IndexArray batch;
  Verdict verdict;
  int64_t points;
};

// A batch must be sorted and not negative.
Clouds CheckClouds(Job &job, const char *name, const OptionalArray &batch, int64_t points);

// Refuses float64, and reports the first element that is not finite. The kernels after it run all the same.
Verdict CheckFinite(Job &job, const char *name, const Array &array);

}  // namespace gnn::ascend
