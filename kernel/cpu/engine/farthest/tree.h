// Farthest-point sampling of one cloud, in a tree of boxes that spares each step the points it cannot affect.
//
// Distances are doubles whatever the points are, summed axis by axis with no fused multiply-add. So the samples are
// those of a plain float64 loop on every instruction set, and the distance to a box, summed alike, is never above that
// to a point in it.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernel/cpu/engine/index/spatial_order.h"
#include "kernel/cpu/runtime/buffer.h"
#include "kernel/cpu/runtime/threads.h"
#include "kernel/cpu/simd/vec.h"

namespace gnn::cpu::GNN_ISA {

// T is float or double. kDims is the number of axes, or 0 for any. One tree serves many clouds in turn.
template <class T, int kDims>
class FarthestTree {
 public:
  explicit FarthestTree(int64_t dims) : any_dims_(dims), sample_(dims) {}

  // Writes `count` rows of x, which has `points`. The first is `first`.
  void Sample(const T *x, int64_t points, int64_t first, int64_t count, int64_t *out) {
    out[0] = first;
    if (count == 1) return;
    Build(x, points, count);
    int64_t done = 1;
    for (int64_t leaves_visited = levels_[0].children; done < count; ++done) {
      for (int64_t axis = 0; axis < dims(); ++axis) sample_[axis] = Scaled(x[out[done - 1] * dims() + axis]);
      const Farthest farthest = Step(leaves_visited);
      if (farthest.distance == 0) break;
      out[done] = static_cast<int64_t>(farthest.row);
    }
    if (done == count) return;
    // Each point that is left coincides with a sample, so they all tie.
    std::vector<bool> is_taken(points);
    for (int64_t i = 0; i < done; ++i) is_taken[out[i]] = true;
    for (int64_t row = 0; done < count; ++row) {
      if (!is_taken[row]) out[done++] = row;
    }
  }

 private:
  using V = Vec<double>;
  static constexpr int kStep = kLanes<double>;
  static constexpr int kLeaf = 32, kFan = 16;
  static constexpr double kFar = HUGE_VAL;
  // Ordering the points costs about as much as this many passes over one coordinate of each.
  static constexpr int64_t kPassesToOrder = 256;
  // Each sample lands far from the last, so in a larger tree it meets nothing that is in the cache.
  static constexpr int64_t kCachedBytes = 4 << 20;

  // A squared distance to the nearest sample. The row is a double so that both go through the same vectors.
  struct Farthest {
    double distance, row;
  };

  // Nodes of kFan children each. Those of level 0 are leaves.
  struct Level {
    int64_t first_node, children;
  };

  // A leaf is kLeaf distances, rows, and coordinates on each axis. A short one repeats its last point.
  struct Leaf {
    double *distance;
    int32_t *row;
    T *coordinates;
  };

  // A node is kFan distances and rows of its children's Farthest, then their boxes' two sides on each axis. A missing
  // child has a distance of 0, and so is never visited.
  struct Node {
    double *distance, *row, *sides;

    double *Low(int64_t axis) const { return sides + 2 * axis * kFan; }
    double *High(int64_t axis) const { return Low(axis) + kFan; }
  };

  int64_t dims() const { return kDims > 0 ? kDims : any_dims_; }
  int64_t LeafBytes() const { return kLeaf * (sizeof(double) + sizeof(int32_t) + dims() * sizeof(T)); }
  int64_t NodeDoubles() const { return kFan * (2 + 2 * dims()); }

  Leaf LeafAt(int64_t number) const {
    auto *const distance = reinterpret_cast<double *>(leaves_.get() + number * LeafBytes());
    auto *const row = reinterpret_cast<int32_t *>(distance + kLeaf);
    return {distance, row, reinterpret_cast<T *>(row + kLeaf)};
  }
  Node NodeAt(int level, int64_t number) const {
    double *const first = nodes_.get() + (levels_[level].first_node + number) * NodeDoubles();
    return {first, first + kFan, first + 2 * kFan};
  }

  // Squares of float64 coordinates could overflow or vanish, so those are brought to about 2^480, which is exact.
  T Scaled(T value) const { return std::is_same_v<T, double> ? value * scale_ : value; }
  void ChooseScale(const T *x, int64_t count) {
    T largest = 0;
    for (int64_t i = 0; i < count; ++i) largest = std::max(largest, std::abs(x[i]));
    scale_ = largest == 0 ? 1 : std::ldexp(1.0, std::min(480 - std::ilogb(largest), 1000));
  }

  template <class Stored>
  static GNN_INLINE V Widened(const Stored *from) {
    V wide;
    Unroll<kStep>([&](auto i) GNN_LAMBDA { wide[int{i}] = from[int{i}]; });
    return wide;
  }

  // Every lane of the result has all lanes of `value` combined.
  template <int kHalf = kStep / 2, class Vector, class Combine>
  static GNN_INLINE Vector Fold(Vector value, Combine combine) {
    if constexpr (kHalf == 0) {
      return value;
    } else {
      return Fold<kHalf / 2>(combine(value, Permute(value, Iota<int64_t>() ^ kHalf)), combine);
    }
  }
  static GNN_INLINE V Greater(V a, V b) { return GreaterOr(a, b); }
  static GNN_INLINE V Less(V a, V b) { return LessOr(a, b); }

  template <int kCount, class Row>
  static GNN_INLINE Farthest FarthestOf(const V (&distance)[kCount], const Row *row) {
    V top = distance[0], lowest = Splat(kFar);
    Unroll<kCount - 1>([&](auto i) GNN_LAMBDA { top = Greater(top, distance[i + 1]); });
    top = Fold(top, Greater);
    Unroll<kCount>(
        [&](auto i) GNN_LAMBDA { lowest = Less(lowest, distance[i] == top ? Widened(row + i * kStep) : Splat(kFar)); });
    return {top[0], Fold(lowest, Less)[0]};
  }

  void Build(const T *x, int64_t points, int64_t count) {
    if (std::is_same_v<T, double>) ChooseScale(x, points * dims());
    const int64_t leaves = (points + kLeaf - 1) / kLeaf;
    x_ = x;
    is_large_ = leaves * LeafBytes() > kCachedBytes;
    int64_t nodes = 0;
    levels_.clear();
    for (int64_t children = leaves; levels_.empty() || children > 1; nodes += children) {
      levels_.push_back({nodes, children});
      children = (children + kFan - 1) / kFan;
    }
    if (leaves > capacity_) {
      capacity_ = leaves;
      order_ = Buffer<uint64_t>(leaves * kLeaf);
      leaves_ = Buffer<char>(leaves * LeafBytes());
      nodes_ = Buffer<double>(nodes * NodeDoubles());
    }
    const bool is_ordered = count * dims() > kPassesToOrder && leaves > 2;
    if (is_ordered) OrderInSpace(x, points, dims(), kLeaf, order_.get());

    for (int level = 0; level < static_cast<int>(levels_.size()); ++level) {
      const int64_t children = levels_[level].children;
      const int64_t bytes_each = kFan * (level == 0 ? 4 * LeafBytes() : 8 * NodeDoubles());
      ParallelRanges((children + kFan - 1) / kFan, bytes_each, [&](int64_t begin, int64_t end) {
        for (int64_t number = begin; number < end; ++number) {
          const Node node = NodeAt(level, number);
          std::fill_n(node.distance, NodeDoubles(), 0);
          for (int slot = 0; slot < kFan && number * kFan + slot < children; ++slot) {
            const int64_t child = number * kFan + slot;
            node.distance[slot] = kFar;
            level == 0 ? FillLeaf(x, points, is_ordered, child, node, slot) : Enclose(level - 1, child, node, slot);
          }
        }
      });
    }
  }

  void FillLeaf(const T *x, int64_t points, bool is_ordered, int64_t number, const Node &parent, int slot) const {
    const Leaf leaf = LeafAt(number);
    for (int i = 0; i < kLeaf; ++i) {
      const int64_t at = std::min(number * kLeaf + i, points - 1), row = is_ordered ? RowOf(order_[at]) : at;
      if (is_ordered && at + kLeaf < points) __builtin_prefetch(x + RowOf(order_[at + kLeaf]) * dims());
      leaf.distance[i] = kFar;
      leaf.row[i] = static_cast<int32_t>(row);
      for (int64_t axis = 0; axis < dims(); ++axis) leaf.coordinates[axis * kLeaf + i] = Scaled(x[row * dims() + axis]);
    }
    for (int64_t axis = 0; axis < dims(); ++axis) {
      V low = Splat(kFar), high = -low;
      for (int i = 0; i < kLeaf; i += kStep) {
        const V values = Widened(leaf.coordinates + axis * kLeaf + i);
        low = Less(low, values), high = Greater(high, values);
      }
      parent.Low(axis)[slot] = Fold(low, Less)[0];
      parent.High(axis)[slot] = Fold(high, Greater)[0];
    }
  }

  void Enclose(int level, int64_t number, const Node &parent, int slot) const {
    const Node node = NodeAt(level, number);
    const int64_t children = std::min<int64_t>(kFan, levels_[level].children - number * kFan);
    for (int64_t axis = 0; axis < dims(); ++axis) {
      parent.Low(axis)[slot] = *std::min_element(node.Low(axis), node.Low(axis) + children);
      parent.High(axis)[slot] = *std::max_element(node.High(axis), node.High(axis) + children);
    }
  }

  GNN_INLINE Farthest UpdateLeaf(int64_t number) const {
    constexpr int kCount = kLeaf / kStep;
    const Leaf leaf = LeafAt(number);
    V sum[kCount] = {};
    for (int64_t axis = 0; axis < dims(); ++axis) {
      Unroll<kCount>([&](auto i) GNN_LAMBDA {
        const V gap = Widened(leaf.coordinates + axis * kLeaf + i * kStep) - sample_[axis];
        sum[i] = kDims > 0 && axis == 0 ? gap * gap : sum[i] + gap * gap;
      });
    }
    Unroll<kCount>([&](auto i) GNN_LAMBDA {
      sum[i] = Less(sum[i], LoadAs<V>(leaf.distance + i * kStep));
      StoreAs(leaf.distance + i * kStep, sum[i]);
    });
    return FarthestOf(sum, leaf.row);
  }

  // A bit for each child whose box is nearer to the sample than its farthest point is to the others.
  GNN_INLINE uint32_t InReach(const Node &node) const {
    Vec<int64_t> bits = {};
    Unroll<kFan / kStep>([&](auto i) GNN_LAMBDA {
      V sum = {};
      for (int64_t axis = 0; axis < dims(); ++axis) {
        const V at = Splat(sample_[axis]);
        const V gap =
            Less(Greater(at, LoadAs<V>(node.Low(axis) + i * kStep)), LoadAs<V>(node.High(axis) + i * kStep)) - at;
        sum = kDims > 0 && axis == 0 ? gap * gap : sum + gap * gap;
      }
      const Vec<int64_t> own = Splat(int64_t{1} << (i * kStep)) << Iota<int64_t>();
      bits = sum < LoadAs<V>(node.distance + i * kStep) ? bits | own : bits;
    });
    return static_cast<uint32_t>(Fold(bits, [](auto a, auto b) GNN_LAMBDA { return a | b; })[0]);
  }

  static GNN_INLINE Farthest FarthestOf(const Node &node) {
    V distance[kFan / kStep];
    Unroll<kFan / kStep>([&](auto i) GNN_LAMBDA { distance[i] = LoadAs<V>(node.distance + i * kStep); });
    return FarthestOf(distance, node.row);
  }

  // Takes the sample into one child of a node, and returns how many leaves that visited.
  GNN_INLINE int64_t UpdateChild(int level, int64_t number, const Node &node, int slot) const {
    int64_t visited = 1;
    const int64_t child = number * kFan + slot;
    const Farthest farthest = level == 0 ? UpdateLeaf(child) : UpdateNode(level - 1, child, visited);
    node.distance[slot] = farthest.distance;
    node.row[slot] = farthest.row;
    return visited;
  }

  // A child of a node of `level`.
  GNN_INLINE void Prefetch(int level, int64_t child) const {
    if (level > 1) return;
    const void *const first = level == 0 ? LeafAt(child).distance : NodeAt(0, child).distance;
    const int64_t bytes = std::min<int64_t>(level == 0 ? LeafBytes() : NodeDoubles() * sizeof(double), 1024);
    for (int64_t at = 0; at < bytes; at += 64) __builtin_prefetch(static_cast<const char *>(first) + at);
  }

  Farthest UpdateNode(int level, int64_t number, int64_t &visited) const {
    const Node node = NodeAt(level, number);
    visited = 0;
    const uint32_t in_reach = InReach(node);
    if (is_large_) {
      for (uint32_t left = in_reach; left != 0; left &= left - 1) Prefetch(level, number * kFan + __builtin_ctz(left));
    }
    for (uint32_t left = in_reach; left != 0; left &= left - 1) {
      visited += UpdateChild(level, number, node, __builtin_ctz(left));
    }
    const Farthest farthest = FarthestOf(node);
    // It is the next sample from this part of the cloud.
    if (level > 0) __builtin_prefetch(x_ + static_cast<int64_t>(farthest.row) * dims());
    return farthest;
  }

  // Threads help while steps visit many leaves: the first few in low dimensions, and all in high ones.
  Farthest Step(int64_t &visited) const {
    const int top = static_cast<int>(levels_.size()) - 1;
    if (TaskCount(visited * LeafBytes()) == 1) return UpdateNode(top, 0, visited);
    const Node root = NodeAt(top, 0);
    const uint32_t in_reach = InReach(root);
    int64_t each[kFan] = {};
    ParallelFor(kFan, [&](int64_t slot) {
      if (in_reach >> slot & 1) each[slot] = UpdateChild(top, 0, root, static_cast<int>(slot));
    });
    visited = 0;
    for (const int64_t leaves : each) visited += leaves;
    return FarthestOf(root);
  }

  const int64_t any_dims_;
  std::vector<double> sample_;
  const T *x_ = nullptr;
  double scale_ = 1;
  bool is_large_ = false;
  std::vector<Level> levels_;
  int64_t capacity_ = 0;  // in leaves
  Buffer<uint64_t> order_;
  Buffer<char> leaves_;
  Buffer<double> nodes_;
};

}  // namespace gnn::cpu::GNN_ISA
