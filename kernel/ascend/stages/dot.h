#pragma once

#include "kernel/ascend/host/job.h"

namespace gnn::ascend {

// out[e, h] = the dot product of a[row of e, h] and b[indices[e], h], times scale[e, h], and 0 outside the offsets.
// a and b have a row per node and head. out and the optional scale are one row each.
struct Dot {
  Segments graph;
  IndexArray indices;
  int64_t heads;
  Matrix a, b, scale, out;
};

void Enqueue(const Dot &dot, Job &job);

}  // namespace gnn::ascend
