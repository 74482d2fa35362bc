// Finding a point's cloud in a batch vector, by bisection: the number of clouds is not known to the host.
#pragma once

#include "kernel/ascend/device/indices.h"
#include "kernel/ascend/stages/clouds.h"

namespace gnn::ascend {

// Without a batch, or with one that failed its check, all points are cloud 0.
class CloudFinder {
 public:
  GNN_INLINE explicit CloudFinder(const Clouds &clouds)
      : clouds_(clouds), is_batched_(clouds.batch.bytes != 0 && IsSound(clouds.verdict)) {}

  GNN_INLINE int64_t NumberOf(int64_t point) const { return is_batched_ ? Read(clouds_.batch, point) : 0; }

  // The rows of cloud `number`, which may be none.
  GNN_INLINE Range RowsOf(int64_t number) const { return {FirstAbove(number - 1), FirstAbove(number)}; }

 private:
  GNN_INLINE int64_t FirstAbove(int64_t number) const {
    int64_t low = 0, high = clouds_.points;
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
