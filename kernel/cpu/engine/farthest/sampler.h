// Farthest-point sampling of one cloud after another.
//
// Each sample lands far from the last, so in a tree larger than the cache it would find nothing there. Such a cloud is
// sampled in rounds. Distances only fall, so while the farthest of the points that were above some floor is still above
// it, it is the farthest of all. A round samples from those few alone, then adds all its samples to the whole tree.
#pragma once

#include <limits>

#include "kernel/common/drawing/random.h"
#include "kernel/cpu/engine/clouds/spatial_order.h"
#include "kernel/cpu/engine/farthest/tree.h"

namespace gnn::cpu::GNN_ISA {

template <class T, int kDims>
class FarthestSampler {
 public:
  explicit FarthestSampler(int64_t dims) : all_(dims), few_(dims) {}

  // Writes `count` rows of x, which has `points`. The first is `first`.
  void Sample(const T *x, int64_t points, int64_t first, int64_t count, int64_t *out) {
    out[0] = first;
    if (count == 1) return;
    x_ = x, next_ = out + 1, end_ = out + count;
    const bool is_ordered = count * dims() > kPassesToOrder && points > 2 * kLeaf;
    Build(points, is_ordered);
    samples_.clear();
    all_.Add(Keep(first));
    if (is_ordered && all_.leaves() * all_.LeafBytes() > kCachedBytes) {
      while (next_ < end_ && all_.farthest().distance > 0) RunRound();
    }
    for (; next_ < end_ && all_.farthest().distance > 0; samples_.clear()) Take(all_);
    if (next_ == end_) return;

    // Each point that is left coincides with a sample, so they all tie.
    std::vector<bool> is_taken(points);
    for (const int64_t *row = out; row < next_; ++row) is_taken[*row] = true;
    for (int64_t row = 0; next_ < end_; ++row) {
      if (!is_taken[row]) *next_++ = row;
    }
  }

 private:
  using Tree = FarthestTree<T, kDims>;
  using Leaf = typename Tree::Leaf;
  static constexpr int kLeaf = Tree::kLeaf;
  // Ordering the points costs about as much as this many passes over one coordinate of each.
  static constexpr int64_t kPassesToOrder = 256;
  // On one thread, rounds lose 20% at half this size, tie at 7 MB, and gain 30% at a million points or 64 axes.
  static constexpr int64_t kCachedBytes = 4 << 20;
  // About one point in this many is in a round.
  static constexpr int64_t kShare = 32;

  int64_t dims() const { return all_.dims(); }

  // Squares of float64 coordinates could overflow or vanish, so those are brought to about 2^480, which is exact.
  T Scaled(T value) const { return std::is_same_v<T, double> ? value * scale_ : value; }
  void ChooseScale(int64_t count) {
    T largest = 0;
    for (int64_t i = 0; i < count; ++i) largest = std::max(largest, std::abs(x_[i]));
    scale_ = largest == 0 ? 1 : std::ldexp(1.0, std::min(480 - std::ilogb(largest), 1000));
  }

  void Build(int64_t points, bool is_ordered) {
    if (std::is_same_v<T, double>) ChooseScale(points * dims());
    const Buffer<uint64_t> order(is_ordered ? points : 0);
    if (is_ordered) OrderInSpace(x_, points, dims(), kLeaf, order.get());
    all_.Build(points, [&](int64_t at, const Leaf &leaf, int slot) GNN_LAMBDA {
      if (is_ordered && at + kLeaf < points) __builtin_prefetch(x_ + RowOf(order[at + kLeaf]) * dims());
      const int64_t row = is_ordered ? RowOf(order[at]) : at;
      leaf.distance[slot] = HUGE_VAL;
      leaf.row[slot] = static_cast<int32_t>(row);
      for (int64_t axis = 0; axis < dims(); ++axis)
        leaf.coordinates[axis * kLeaf + slot] = Scaled(x_[row * dims() + axis]);
    });
  }

  const double *Keep(int64_t row) {
    for (int64_t axis = 0; axis < dims(); ++axis) samples_.push_back(Scaled(x_[row * dims() + axis]));
    return samples_.data() + samples_.size() - dims();
  }

  void Take(Tree &tree) {
    *next_ = static_cast<int64_t>(tree.farthest().row);
    tree.Add(Keep(*next_++));
  }

  // Above 0, and not above the farthest.
  double ChooseFloor() {
    constexpr int64_t kSample = 16 * kShare;
    double distances[kSample];
    for (double &distance : distances)
      distance = all_.LeafAt(random_.Below(all_.leaves())).distance[random_.Below(kLeaf)];
    double *const floor = distances + kSample - kSample / kShare;
    std::nth_element(distances, floor, distances + kSample);
    return std::max(*floor, std::numeric_limits<double>::denorm_min());
  }

  void RunRound() {
    const double floor = ChooseFloor();
    const int64_t tasks = TaskCount(all_.leaves() * all_.LeafBytes());
    found_.resize(tasks);
    ParallelFor(tasks, [&](int64_t task) {
      std::vector<uint32_t> places = std::move(found_[task]);
      places.clear();
      for (int64_t leaf = all_.leaves() * task / tasks; leaf < all_.leaves() * (task + 1) / tasks; ++leaf) {
        if (all_.FarthestIn(leaf) < floor) continue;
        const double *const distance = all_.LeafAt(leaf).distance;
        uint32_t above = 0;
        for (int slot = 0; slot < kLeaf; ++slot) above |= uint32_t{distance[slot] >= floor} << slot;
        for (; above != 0; above &= above - 1) places.push_back(leaf * kLeaf + __builtin_ctz(above));
      }
      found_[task] = std::move(places);
    });
    std::vector<uint32_t> &places = found_[0];
    for (int64_t task = 1; task < tasks; ++task) places.insert(places.end(), found_[task].begin(), found_[task].end());

    few_.Build(static_cast<int64_t>(places.size()), [&](int64_t at, const Leaf &leaf, int slot) GNN_LAMBDA {
      const Leaf from = all_.LeafAt(places[at] / kLeaf);
      const int64_t place = places[at] % kLeaf;
      leaf.distance[slot] = from.distance[place];
      leaf.row[slot] = from.row[place];
      for (int64_t axis = 0; axis < dims(); ++axis)
        leaf.coordinates[axis * kLeaf + slot] = from.coordinates[axis * kLeaf + place];
    });
    samples_.clear();
    while (next_ < end_ && few_.farthest().distance >= floor) Take(few_);
    if (next_ < end_) all_.AddMany(samples_);
  }

  Tree all_, few_;
  const T *x_ = nullptr;
  int64_t *next_ = nullptr, *end_ = nullptr;
  double scale_ = 1;
  // The coordinates of this round's.
  std::vector<double> samples_;
  // Places in all_, by task.
  std::vector<std::vector<uint32_t>> found_;
  // It affects only the speed.
  Random random_{0, 0};
};

}  // namespace gnn::cpu::GNN_ISA
