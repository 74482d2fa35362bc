// One query's way through a tree.
#pragma once

#include "kernel/cpu/engine/search/candidates.h"
#include "kernel/cpu/engine/search/turned.h"

namespace gnn::cpu::GNN_ISA {

// Offers the points of every leaf that the bound reaches. kDims is the number of dimensions, or 0 for any.
template <class T, int kDims>
class Descent {
 public:
  Descent(const Columns<T> &points, const Boxes<T> &boxes, const TurnedBoxes<T> &turned, const T *query, int64_t k,
          Candidates<T> &candidates)
      : points_(points), boxes_(boxes), turned_(turned), query_(query), k_(k), candidates_(candidates) {}

  // False if it gave up, because too many points are about as far as the k-th nearest.
  GNN_INLINE bool Run() { return Visit(boxes_.top(), 0); }
  int64_t leaves() const { return leaves_; }

 private:
  static constexpr int64_t kMostTies = 4 * kBlock;

  template <class Difference>
  GNN_INLINE Block<T> SumOfSquares(Difference difference) const {
    auto sum = Block<T>::All(0);
    const auto add = [&](int64_t d) GNN_LAMBDA {
      const Block<T> gap = difference(d, Block<T>::All(query_[d]));
      sum = Block<T>::Of([&](int p) GNN_LAMBDA { return sum.part[p] + gap.part[p] * gap.part[p]; });
    };
    Unroll<kDims>(add);
    for (int64_t d = 0; kDims == 0 && d < points_.dims(); ++d) add(d);
    return sum;
  }

  bool Visit(int level, int64_t node) {
    const T *const ends = boxes_[level].column(0) + node * kBlock;
    const int64_t stride = boxes_[level].stride();
    Block<T> gaps = SumOfSquares([&](int64_t d, const Block<T> &query) GNN_LAMBDA {
      const auto low = Block<T>::Load(ends + 2 * d * stride), high = Block<T>::Load(ends + (2 * d + 1) * stride);
      return Block<T>::Of([&](int p) GNN_LAMBDA {
        return LessOr(GreaterOr(query.part[p], low.part[p]), high.part[p]) - query.part[p];
      });
    });
    if (turned_.IsReady()) gaps = gaps.Max(TurnedGaps(level, node));
    Mask left = gaps.AtMost(candidates_.bound());
    if (level == 0) return VisitLeaves(node, gaps, left);
    for (; left != 0; left &= gaps.AtMost(candidates_.bound())) {
      const int child =
          __builtin_ctz(CountOf(left) <= 2 && candidates_.bound() < Metric<T>::kFarthest ? left : Nearest(gaps, left));
      left ^= 1 << child;
      if (!Visit(level - 1, node * kBlock + child)) return false;
    }
    return true;
  }

  __attribute__((noinline)) Block<T> TurnedGaps(int level, int64_t node) const {
    double wide[kBlock];
    T gaps[kBlock];
    turned_.Gaps(level, node, query_).Store(wide);
    std::copy_n(wide, kBlock, gaps);
    return Block<T>::Load(gaps);
  }

  GNN_INLINE static Mask Nearest(const Block<T> &gaps, Mask left) {
    const auto open = Block<T>::Of([&](int p) GNN_LAMBDA {
      const auto is_left = (Splat<Int<T>>(left >> p * kLanes<T>) & (Splat<Int<T>>(1) << Iota<Int<T>>())) != 0;
      return is_left ? gaps.part[p] : Splat(Metric<T>::kFarthest);
    });
    return gaps.AtMost(open.Least()) & left;
  }

  GNN_INLINE bool VisitLeaves(int64_t node, const Block<T> &gaps, Mask left) {
    const T *const values = points_.column(0) + node * kBlock * kBlock;
    const int32_t *const ids = points_.ids() + node * kBlock * kBlock;
    const int64_t stride = points_.stride();
    const auto estimates = [&](int at) GNN_LAMBDA {
      return SumOfSquares([&](int64_t d, const Block<T> &query) GNN_LAMBDA {
        const auto block = Block<T>::Load(values + d * stride + at);
        return Block<T>::Of([&](int p) GNN_LAMBDA { return block.part[p] - query.part[p]; });
      });
    };
    // One leaf bounds a single neighbour well enough that no more than a few points need be offered.
    if (k_ == 1 && left != 0) {
      const Block<T> own = estimates(__builtin_ctz(Nearest(gaps, left)) * kBlock);
      candidates_.Limit(Block<T>::All(Metric<T>::kFarthest).Min(own).Least());
      left &= gaps.AtMost(candidates_.bound());
    }
    while (left != 0) {
      // With so many in reach, the nearest ones are likely to lower the bound.
      Mask now = CountOf(left) > 12 && k_ < points_.count() ? Nearest(gaps, left) : left;
      left ^= now;
      leaves_ += CountOf(now);
      candidates_.Offer([&]() GNN_LAMBDA { return now != 0; },
                        [&](const int32_t *&own_ids) GNN_LAMBDA {
                          const int at = __builtin_ctz(now) * kBlock;
                          now &= now - 1;
                          own_ids = ids + at;
                          return estimates(at);
                        });
      if (!candidates_.IsFull()) continue;
      candidates_.Shrink();
      if (candidates_.count() - kMostTies > k_ + k_ / 2) return false;
      leaves_ -= CountOf(now);
      left = (left | now) & gaps.AtMost(candidates_.bound());
    }
    return true;
  }

  const Columns<T> &points_;
  const Boxes<T> &boxes_;
  const TurnedBoxes<T> &turned_;
  const T *const query_;
  const int64_t k_;
  Candidates<T> &candidates_;
  int64_t leaves_ = 0;
};

// The same in float64, a point at a time. It passes over a box of ties whose ids are too high, and tells apart the
// points of a small clump that is seen from far away.
template <class T>
class ExactDescent {
 public:
  // `heap` has room for k, and gets the `found` nearest in order.
  void Run() {
    Visit(boxes.top(), 0);
    std::sort(heap, heap + found);
  }

  const Columns<T> &points;
  const Boxes<T> &boxes;
  const TurnedBoxes<T> &turned;
  const Metric<T> &metric;
  const T *const query;
  const int32_t self;
  const int64_t k;
  Neighbor *const heap;
  int64_t found = 0, leaves = 0;

 private:
  bool Admits(const Neighbor &neighbor) const {
    return found < k ? neighbor.distance < metric.reach : neighbor < heap[0];
  }

  double Bound() const { return found < k ? metric.reach : heap[0].distance; }

  // Those points of a leaf that vectors do not rule out. Their sums may be rounded in another order than Exact's.
  Mask MayBeNear(int64_t first) const {
    using Narrow = typename VectorOf<T, kLanes<double>>::Type;
    auto sum = Block<double>::All(0);
    for (int64_t d = 0; d < points.dims(); ++d) {
      sum = Block<double>::Of([&](int p) GNN_LAMBDA {
        const auto values = LoadAs<Narrow>(points.column(d) + first + p * kLanes<double>);
        const Vec<double> gap = __builtin_convertvector(values, Vec<double>) - double{query[d]};
        return sum.part[p] + gap * gap;
      });
    }
    return sum.AtMost(Bound() * (1 + 1e-12) + std::numeric_limits<double>::min());
  }

  void Visit(int level, int64_t node) {
    const Columns<T> &own = level < 0 ? points : boxes[level];
    const int64_t first = node * kBlock;
    Mask open = level < 0 ? MayBeNear(first) : FirstOf(own.count() - first), left = 0;
    double gaps[kBlock] = {};
    if (level >= 0 && turned.IsReady()) {
      const Block<double> block = turned.Gaps(level, node, query);
      block.Store(gaps);
      open &= block.AtMost(Bound());
    }
    leaves += level < 0;
    Neighbor parts[kBlock];
    for (; open != 0; open &= open - 1) {
      const int64_t i = __builtin_ctz(open), at = first + i;
      const auto nearest = [&](int64_t d) GNN_LAMBDA {
        return level < 0 ? own.column(d)[at]
                         : std::min(std::max(query[d], own.column(2 * d)[at]), own.column(2 * d + 1)[at]);
      };
      parts[i] = {std::max(metric.Exact(query, nearest), gaps[i]), own.ids()[at]};
      if (!Admits(parts[i])) continue;
      if (level >= 0) {
        left |= 1 << i;
        continue;
      }
      if (!metric.Reaches(parts[i].distance, self, parts[i].id)) continue;
      if (found == k) std::pop_heap(heap, heap + found--);
      heap[found++] = parts[i];
      std::push_heap(heap, heap + found);
    }
    // A leaf costs less than finding the nearest, so only the first is chosen.
    for (bool chooses = true; left != 0; chooses = level > 0) {
      int best = __builtin_ctz(left);
      for (Mask rest = left; chooses && (rest &= rest - 1) != 0;) {
        if (parts[__builtin_ctz(rest)] < parts[best]) best = __builtin_ctz(rest);
      }
      left ^= 1 << best;
      if (Admits(parts[best])) {
        Visit(level - 1, first + best);
      } else if (chooses) {
        return;
      }
    }
  }
};

}  // namespace gnn::cpu::GNN_ISA
