// Generated from op_def/segment_gather_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/enums.h"
#include "kernel/common/grouping.h"

namespace gnn {

// Copies each segment's row of src to the segment's positions: the transpose of SegmentReduce.
// `size` is the length of the output's axis. CSR needs it, and writes 0 outside indptr; the others default to the
// index's. With arg (src's shape, the index's dtype), an element is kept only at the position that arg names, and is 0
// elsewhere. With mean (floats only, not with arg), each row is divided by its segment's count.
// Padding gets 0.
struct SegmentGather {
  Array src;
  Array index;
  OptionalArray arg;
  Layout layout{};
  int64_t dim{};
  std::optional<int64_t> size;
  bool mean{};
  std::string caller = "segment_gather";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
  Grouping Problem() const;
};

}  // namespace gnn
