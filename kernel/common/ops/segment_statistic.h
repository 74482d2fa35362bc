// Generated from op_def/segment_statistic_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/enums.h"
#include "kernel/common/grouping.h"

namespace gnn {

// A statistic of each segment of a float src. `size` is the number of segments, which all but CSR need.
// Results with one row per position are 0 outside indptr and for padding. A segment holding +inf has a logsumexp of
// +inf, a NaN softmax.
struct SegmentStatistic {
  Array src;
  Array index;
  Layout layout{};
  int64_t dim{};
  std::optional<int64_t> size;
  Statistic kind{};
  std::string caller = "segment_statistic";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
  Grouping Problem() const;
};

}  // namespace gnn
