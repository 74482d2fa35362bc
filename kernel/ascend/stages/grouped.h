// Turns the index of a segment primitive, in any layout, into what the kernels read.
#pragma once

#include <string>

#include "kernel/ascend/host/job.h"
#include "kernel/common/grouping.h"

namespace gnn::ascend {

struct Grouped {
  Grouping problem;
  // Its offsets are absent for COO and scatter until BuildOffsets.
  Segments segments;
  // Each position's segment, which is negative for padding; absent for CSR.
  LanedIndex owner;
  // The position of each item of `segments`; absent when items are positions, which is for all but scatter. Padding
  // comes after the last segment.
  LanedIndex order;

  // An array with a row per position, or per segment.
  Matrix Positions(const Array &array) const {
    return MatrixOf(array, problem.length, problem.groups, problem.features);
  }
  Matrix PerSegment(const Array &array) const {
    return MatrixOf(array, problem.segments, problem.groups, problem.features);
  }
};

// Checks the index. `positions` names the array whose rows an indptr counts.
Grouped CheckGrouping(Job &job, const Grouping &problem, const Array &index, const std::string &positions);

// Brings COO and scatter to CSR form. There must be a lane. An op with no array per segment lets it renumber the
// segments, so that nothing grows with a number of them far above the length.
void BuildOffsets(Job &job, Grouped &grouped, bool may_renumber = false);

}  // namespace gnn::ascend
