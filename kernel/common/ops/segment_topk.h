// Generated from op_def/segment_topk_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// Segment i of (out_indptr, positions) lists where in the 1-D src the min(k, length) largest, or smallest, values of
// its segment i are, the best first. Ties go to the lower position, -0 ties with 0, and NaN is above all else.
// k_each takes the place of k, with an entry for each segment or one for all. Both results have indptr's dtype. With
// `size`, positions has that length and ends in -1.
struct SegmentTopk {
  Array src;
  Array indptr;
  OptionalArray k_each;
  int64_t k{};
  bool largest{};
  std::optional<int64_t> size;
  std::string caller = "segment_topk";

  Array out_indptr;
  SizedArray positions;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
