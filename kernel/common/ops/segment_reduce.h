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
  Layout layout = Layout::kCsr;
  int64_t dim = 0;
  std::optional<int64_t> size;
  Reduce reduce = Reduce::kSum;
  bool with_arg = false;
  std::string caller = "segment_reduce";

  Array out;
  Array arg;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
  Grouping Problem() const {
    return MakeGrouping(layout, dim, src.shape, index.shape,
                        out.shape[ReducedAxis(layout, dim, src.Rank(), index.Rank())]);
  }
};

}  // namespace gnn
