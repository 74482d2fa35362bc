#include "kernel/ascend/stages/edge_list.h"

#include <algorithm>

#include "kernel/ascend/stages/check.h"
#include "kernel/ascend/stages/index_maps.h"
#include "kernel/ascend/stages/sort.h"

namespace gnn::ascend {

EdgeList CheckEdgeList(Job &job, const Array &row, const Array &col, int64_t row_count, int64_t column_count,
                       bool ignore_negative) {
  const int64_t edges = row.Count();
  const auto check = [&](const char *name, const Array &end, const Array &other, int64_t count) {
    if (!ignore_negative) {
      CheckRange(job, name, end, count);
      return IndexOf(end);
    }
    const IndexArray both = job.NewIndex({edges});
    SharePadding(job, IndexOf(end), IndexOf(other), edges, both);
    CheckPadded(job, name, {reinterpret_cast<void *>(both.address), DType::kInt64, end.shape}, count);
    return both;
  };
  return {check("row", row, col, row_count),
          check("col", col, row, column_count),
          edges,
          row_count,
          column_count,
          ignore_negative};
}

Segments SortEdgeList(Job &job, const EdgeList &list, bool by_row, IndexArray &order) {
  const int64_t count = by_row ? list.row_count : list.column_count;
  const int64_t top = list.is_padded ? count : std::max<int64_t>(count - 1, 0);
  const Sorted sorted = Sort(job, {Shared(by_row ? list.rows : list.columns), 1, list.edges, top, {}, list.is_padded});
  const IndexArray offsets = job.NewIndex({std::min(count, INT64_MAX - 1) + 1});
  OffsetsOfKeys(job, Shared(sorted.keys), 1, list.edges, count, offsets);
  order = sorted.order;
  return {Shared(offsets), {}, 1, list.edges, count};
}

}  // namespace gnn::ascend
