// The problem shape that every segment primitive reduces to.
#pragma once

#include <cstdint>

#include "kernel/common/array.h"
#include "kernel/common/enums.h"

namespace gnn {

// Arrays with one row per position are [outer, length, groups, features], and arrays with one row per segment are
// [outer, segments, groups, features]. The index is constant over features. Each (outer, group) pair is a lane: a
// problem of its own, with its own run of the index. groups is above 1 only when a scatter index varies after `dim`.
struct Grouping {
  // Never kPaddedScatter, which is kScatter and is_padded.
  Layout layout;
  int64_t outer, length, segments, groups, features;
  // Elements between neighbours within one run of the index: 1 for CSR and COO, 0 when broadcast along the axis.
  int64_t index_step;
  // The axes that make up outer and groups, and the index's stride along each (0 where it is broadcast).
  Shape lane_shape, lane_strides;
  bool is_padded = false;

  int64_t Lanes() const { return outer * groups; }
  int64_t RowStride() const { return groups * features; }
  // Whether all lanes read the same run of the index.
  bool SharesIndex() const;
  // Where lane `outer * groups + group` starts in the index, and in an array of `rows` rows.
  int64_t IndexOffset(int64_t lane) const;
  int64_t DataOffset(int64_t lane, int64_t rows) const {
    return lane / groups * rows * RowStride() + lane % groups * features;
  }
};

// The reduced axis: `dim` for a scatter, the index's last axis otherwise.
int64_t ReducedAxis(Layout layout, int64_t dim, int64_t data_rank, int64_t index_rank);

// `rows` is the shape of an array with one row per position.
Grouping MakeGrouping(Layout layout, int64_t dim, const Shape &rows, const Shape &index, int64_t segments);

// What users call the index: "indptr" or "index".
const char *IndexName(Layout layout);

}  // namespace gnn
