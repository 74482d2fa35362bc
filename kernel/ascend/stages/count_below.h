// Searches a sorted index for each of 0, 1, 2, ...: the kernel that turns sorted keys into offsets, and back.
#pragma once

#include "kernel/ascend/host/job.h"

namespace gnn::ascend {

// out[i] = how many of `sorted` are below i + shift, for i below `entries`. Both are dense, and shorter than 2^31. If
// `sorted` is out of order the counts mean nothing, but are all written.
struct Counting {
  IndexArray sorted;
  int64_t length, shift;
  IndexArray out;
  int64_t entries;
  // Optional: an i that no segment covers gets `none`.
  Segments within;
  int64_t none;
};

void CountBelow(Job &job, const Counting &counting);

}  // namespace gnn::ascend
