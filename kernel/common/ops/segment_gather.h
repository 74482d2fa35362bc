#pragma once

#include "kernel/common/array.h"
#include "kernel/common/enums.h"
#include "kernel/common/grouping.h"

namespace gnn {

// Copies each segment's row of src to the segment's positions: the transpose of SegmentReduce.
// `size` is the length of the output's axis. CSR needs it, and writes 0 outside indptr; the others default to the
// index's. With arg (src's shape, the index's dtype), an element is kept only at the position that arg names, and is 0
// elsewhere. With mean (floats only, not with arg), each row is divided by its segment's count.
struct SegmentGather {
  Array src;
  Array index;
  OptionalArray arg;
  Layout layout = Layout::kCsr;
  int64_t dim = 0;
  std::optional<int64_t> size;
  bool mean = false;
  std::string caller = "segment_gather";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
  Grouping Problem() const {
    return MakeGrouping(layout, dim, out.shape, index.shape,
                        src.shape[ReducedAxis(layout, dim, src.Rank(), index.Rank())]);
  }
};

}  // namespace gnn
