// Generated from op_def/segment_reduce_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/enums.h"
#include "kernel/common/grouping.h"

namespace gnn {

// Reduces each segment of src to one row, starting from optional_out when it is given.
// The number of segments comes from indptr for CSR, and otherwise from optional_out or `size`. `dim` is read by
// scatters only. With with_arg (min and max only), arg holds each winner's position, or the axis length; otherwise it
// is empty.
struct SegmentReduce {
  Array src;
  Array index;
  OptionalArray optional_out;
  Layout layout{};
  int64_t dim{};
  std::optional<int64_t> size;
  Reduce reduce{};
  bool with_arg{};
  std::string caller = "segment_reduce";

  Array out;
  Array arg;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
  Grouping Problem() const;
};

}  // namespace gnn
