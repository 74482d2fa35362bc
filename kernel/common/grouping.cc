#include "kernel/common/grouping.h"

#include <algorithm>

namespace gnn {

bool Grouping::SharesIndex() const {
  return std::all_of(lane_strides.begin(), lane_strides.end(), [](int64_t stride) { return stride == 0; });
}

int64_t Grouping::IndexOffset(int64_t lane) const {
  int64_t offset = 0;
  for (size_t axis = lane_shape.size(); axis-- > 0;) {
    offset += lane % lane_shape[axis] * lane_strides[axis];
    lane /= lane_shape[axis];
  }
  return offset;
}

int64_t ReducedAxis(Layout layout, int64_t dim, int64_t data_rank, int64_t index_rank) {
  if (!IsScatter(layout)) return index_rank - 1;
  return dim < 0 ? dim + data_rank : dim;
}

Grouping MakeGrouping(Layout layout, int64_t dim, const Shape &rows, const Shape &index, int64_t segments) {
  const auto rank = static_cast<int64_t>(rows.size());
  const int64_t axis = ReducedAxis(layout, dim, rank, static_cast<int64_t>(index.size()));
  Shape aligned(rank, 1);
  std::copy(index.begin(), index.end(), aligned.begin() + (index.size() == 1 ? axis : 0));
  const auto stride = [&](int64_t a) { return aligned[a] == 1 ? 0 : Product(aligned, a + 1, rank); };

  int64_t first_feature = rank;
  while (first_feature > axis + 1 && aligned[first_feature - 1] == 1) --first_feature;

  Grouping grouping{IsScatter(layout) ? Layout::kScatter : layout,
                    Product(rows, 0, axis),
                    rows[axis],
                    segments,
                    Product(rows, axis + 1, first_feature),
                    Product(rows, first_feature, rank),
                    IsScatter(layout) ? stride(axis) : 1,
                    {},
                    {},
                    layout == Layout::kPaddedScatter};
  for (int64_t a = 0; a < first_feature; ++a) {
    if (a == axis || rows[a] == 1) continue;
    grouping.lane_shape.push_back(rows[a]);
    grouping.lane_strides.push_back(stride(a));
  }
  return grouping;
}

const char *IndexName(Layout layout) { return layout == Layout::kCsr ? "indptr" : "index"; }

}  // namespace gnn
