// Edges in any order, as the arguments `row` and `col`.
#pragma once

#include "kernel/ascend/host/job.h"

namespace gnn::ascend {

// Padding is negative in both of its ends.
struct EdgeList {
  IndexArray rows, columns;
  int64_t edges, row_count, column_count;
  bool is_padded;
};

EdgeList CheckEdgeList(Job &job, const Array &row, const Array &col, int64_t row_count, int64_t column_count,
                       bool ignore_negative);

// The segments' items are positions in `order`, which has the edges' numbers. Padding sorts after the last segment.
Segments SortEdgeList(Job &job, const EdgeList &list, bool by_row, IndexArray &order);

}  // namespace gnn::ascend
