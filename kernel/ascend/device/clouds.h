// Finding a point's cloud in a batch vector, by bisection: the number of clouds is not known to the host.
#pragma once

#include "kernel/ascend/device/indices.h"
#include "kernel/ascend/stages/clouds.h"

namespace gnn::ascend {

GNN_INLINE bool IsPadding(const IndexArray &padding, int64_t row) {
  return padding.bytes != 0 && Read(padding, row) < 0;
}

// How many points there are without the padding, and which of the caller's rows one is.
GNN_INLINE int64_t PointsOf(const Clouds &clouds) {
  return clouds.real_count.bytes == 0 ? clouds.points : Read(clouds.real_count, 0);
}
GNN_INLINE int64_t RowOf(const Clouds &clouds, int64_t point) {
  return clouds.real_rows.bytes == 0 ? point : Read(clouds.real_rows, point);
}

// Without a batch, or with one that failed its check, all points are cloud 0.
class CloudFinder {
 public:
  GNN_INLINE explicit CloudFinder(const Clouds &clouds)
      : clouds_(clouds), is_batched_(clouds.batch.bytes != 0 && IsSound(clouds.verdict)) {}

  GNN_INLINE int64_t NumberOf(int64_t point) const {
    return is_batched_ ? Read(clouds_.batch, RowOf(clouds_, point)) : 0;
  }

  GNN_INLINE const Clouds &clouds() const { return clouds_; }

  // The points of cloud `number`, which may be none.
  GNN_INLINE Range RowsOf(int64_t number) const { return {FirstAbove(number - 1), FirstAbove(number)}; }

 private:
  GNN_INLINE int64_t FirstAbove(int64_t number) const {
    int64_t low = 0, high = PointsOf(clouds_);
    while (low < high) {
      const int64_t middle = low + (high - low) / 2;
      if (NumberOf(middle) <= number) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  const Clouds &clouds_;
  const bool is_batched_;
};

}  // namespace gnn::ascend
