// From the lengths of a result's rows to its offsets.
#pragma once

#include <optional>

#include "kernel/ascend/host/job.h"

namespace gnn::ascend {

// The sum of `rows` lengths, as one entry on the device.
IndexArray SumOfLengths(Job &job, const IndexArray &lengths, int64_t rows);

// Writes the rows + 1 offsets, and gives the length that the result is to have: `size`, or else the sum, for which it
// waits. If they do not fit in `size` it reports that, and leaves every row empty.
int64_t OffsetsOfLengths(Job &job, const IndexArray &lengths, const std::optional<int64_t> &size, const Array &indptr);

}  // namespace gnn::ascend
