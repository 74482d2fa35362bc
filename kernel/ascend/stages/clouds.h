// Checks of point clouds, which report through the status block (status.h).
#pragma once

#include "kernel/ascend/host/job.h"

namespace gnn::ascend {

// Which cloud each of `points` rows is in. Kernels read it through device/clouds.h, which numbers the rows that are not
// padding from 0.
struct Clouds {
  IndexArray batch;
  Verdict verdict;
  int64_t points;
  // Where there may be padding: the other rows, and how many they are.
  IndexArray real_rows, real_count;
};

// The batch if its negative entries mark padding, and otherwise none.
inline IndexArray PaddingOf(const OptionalArray &batch, bool ignore_negative) {
  return batch && ignore_negative ? IndexOf(*batch) : IndexArray{};
}

// Apart from padding, a batch must be sorted, not negative, and below `bound`.
Clouds CheckClouds(Job &job, const char *name, const OptionalArray &batch, int64_t points, bool ignore_negative,
                   std::optional<int64_t> bound = {});

// Refuses float64, and reports the first element that is not finite, outside the rows that `padding` marks. The kernels
// after it run all the same.
Verdict CheckFinite(Job &job, const char *name, const Array &array, const IndexArray &padding = {});

}  // namespace gnn::ascend
