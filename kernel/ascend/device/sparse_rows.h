// Finding entries of a sparse matrix.
#pragma once

#include "kernel/ascend/device/indices.h"

namespace gnn::ascend {

// A row's entries: none if there is no such row.
GNN_INLINE Range EntriesOf(const Offsets &offsets, int64_t row) {
  if (row < 0 || row >= offsets.count()) return {0, 0};
  return {offsets[row], offsets[row + 1]};
}

// The first of these sorted entries that is `column` or more, or their end.
GNN_INLINE int64_t FirstFrom(const IndexArray &columns, Range entries, int64_t column) {
  while (entries.begin < entries.end) {
    const int64_t middle = entries.begin + (entries.end - entries.begin) / 2;
    if (Read(columns, middle) < column) {
      entries.begin = middle + 1;
    } else {
      entries.end = middle;
    }
  }
  return entries.begin;
}

}  // namespace gnn::ascend
