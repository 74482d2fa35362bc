// Each point's squared distance to the nearest sample, in a tree of boxes that spares a new sample the points that it
// cannot affect.
//
// Distances are doubles whatever the points are, summed axis by axis with no fused multiply-add. So they are those of a
// plain float64 loop on every instruction set, and the distance to a box, summed alike, is never above that to a point
// in it.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernel/cpu/runtime/buffer.h"
#include "kernel/cpu/runtime/threads.h"
#include "kernel/cpu/simd/vec.h"

namespace gnn::cpu::GNN_ISA {

// The row is a double so that both go through the same vectors.
struct Farthest {
  double distance, row;
};

// T is float or double. kDims is the number of axes, or 0 for any. Building again reuses the memory.
template <class T, int kDims>
class FarthestTree {
 public:
  static constexpr int kLeaf = 32;

  // A leaf is kLeaf distances, rows, and coordinates on each axis. A short one repeats its last point.
  struct Leaf {
    double *distance;
    int32_t *row;
    T *coordinates;
  };

  explicit FarthestTree(int64_t dims) : any_dims_(dims) {}

  int64_t dims() const { return kDims > 0 ? kDims : any_dims_; }
  int64_t LeafBytes() const { return kLeaf * (sizeof(double) + sizeof(int32_t) + dims() * sizeof(T)); }
  int64_t leaves() const { return levels_[0].children; }
  Farthest farthest() const { return farthest_; }

  Leaf LeafAt(int64_t number) const {
    auto *const distance = reinterpret_cast<double *>(leaves_.get() + number * LeafBytes());
    auto *const row = reinterpret_cast<int32_t *>(distance + kLeaf);
    return {distance, row, reinterpret_cast<T *>(row + kLeaf)};
  }
  double FarthestIn(int64_t leaf) const { return NodeAt(0, leaf / kFan).distance[leaf % kFan]; }

  // fill(point, leaf, slot) writes one point. Any order is right, and one that keeps near points together is fast.
  template <class Fill>
  void Build(int64_t points, const Fill &fill) {
    Allocate((points + kLeaf - 1) / kLeaf);
    for (int level = 0; level <= top(); ++level) {
      const int64_t children = levels_[level].children;
      const int64_t bytes_each = kFan * (level == 0 ? 4 * LeafBytes() : 8 * NodeDoubles());
      ParallelRanges((children + kFan - 1) / kFan, bytes_each, [&](int64_t begin, int64_t end) {
        std::fill(NodeAt(level, begin).distance, NodeAt(level, end).distance, 0);
        for (int64_t child = begin * kFan; child < std::min(end * kFan, children); ++child) {
          const Node parent = NodeAt(level, child / kFan);
          if (level == 0) {
            const Leaf leaf = LeafAt(child);
            for (int slot = 0; slot < kLeaf; ++slot) fill(std::min(child * kLeaf + slot, points - 1), leaf, slot);
            EncloseLeaf(leaf, parent, child % kFan);
          } else {
            EncloseNode(level - 1, child, parent, child % kFan);
          }
        }
      });
    }
    farthest_ = FarthestOf(NodeAt(top(), 0));
    visited_ = leaves();
  }

  // Threads help while samples visit many leaves: the first few in low dimensions, and all in high ones.
  void Add(const double *sample) {
    if (TaskCount(visited_ * LeafBytes()) == 1) {
      farthest_ = UpdateNode(top(), 0, sample, visited_);
      return;
    }
    const Node root = NodeAt(top(), 0);
    const uint32_t in_reach = InReach(root, sample);
    int64_t each[kFan] = {};
    ParallelFor(kFan, [&](int64_t slot) {
      if (in_reach >> slot & 1) each[slot] = UpdateChild(top(), 0, root, static_cast<int>(slot), sample);
    });
    visited_ = 0;
    for (const int64_t count : each) visited_ += count;
    farthest_ = FarthestOf(root);
  }

  // In one pass over the leaves, on all threads.
  void AddMany(const std::vector<double> &samples) {
    std::vector<const double *> all;
    for (size_t at = 0; at < samples.size(); at += dims()) all.push_back(&samples[at]);
    const Node root = NodeAt(top(), 0);
    std::vector<const double *> lists[kFan];
    Deal(root, all, lists);
    ParallelFor(kFan, [&](int64_t slot) {
      std::vector<std::vector<const double *>> scratch(kFan * top());
      if (!lists[slot].empty()) root.Set(slot, UpdateByMany(top(), slot, lists[slot], scratch.data()));
    });
    farthest_ = FarthestOf(root);
  }

 private:
  using V = Vec<double>;
  using Samples = std::vector<const double *>;
  static constexpr int kStep = kLanes<double>, kFan = 16, kLeafVectors = kLeaf / kStep;

  // Nodes of kFan children each. The children of level 0 are leaves.
  struct Level {
    int64_t first_node, children;
  };

  // A node is kFan distances and rows of its children's Farthest, then their boxes' two sides on each axis. A missing
  // child has a distance of 0, and so is never visited.
  struct Node {
    double *distance, *row, *sides;

    double *Low(int64_t axis) const { return sides + 2 * axis * kFan; }
    double *High(int64_t axis) const { return Low(axis) + kFan; }
    void Set(int64_t slot, const Farthest &farthest) const {
      distance[slot] = farthest.distance, row[slot] = farthest.row;
    }
  };

  int top() const { return static_cast<int>(levels_.size()) - 1; }
  int64_t NodeDoubles() const { return kFan * (2 + 2 * dims()); }
  Node NodeAt(int level, int64_t number) const {
    double *const first = nodes_.get() + (levels_[level].first_node + number) * NodeDoubles();
    return {first, first + kFan, first + 2 * kFan};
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
  static GNN_INLINE V Highest(V value) {
    return Fold(value, [](V a, V b) GNN_LAMBDA { return GreaterOr(a, b); });
  }
  static GNN_INLINE V Lowest(V value) {
    return Fold(value, [](V a, V b) GNN_LAMBDA { return LessOr(a, b); });
  }

  template <int kCount, class Row>
  static GNN_INLINE Farthest FarthestOf(const double *distances, const Row *rows) {
    V distance[kCount];
    Unroll<kCount>([&](auto i) GNN_LAMBDA { distance[i] = LoadAs<V>(distances + i * kStep); });
    V most = distance[0], lowest = Splat(HUGE_VAL);
    Unroll<kCount - 1>([&](auto i) GNN_LAMBDA { most = GreaterOr(most, distance[i + 1]); });
    most = Highest(most);
    Unroll<kCount>([&](auto i) GNN_LAMBDA {
      lowest = LessOr(lowest, distance[i] == most ? Widened(rows + i * kStep) : Splat(HUGE_VAL));
    });
    return {most[0], Lowest(lowest)[0]};
  }
  static GNN_INLINE Farthest FarthestOf(const Leaf &leaf) { return FarthestOf<kLeafVectors>(leaf.distance, leaf.row); }
  static GNN_INLINE Farthest FarthestOf(const Node &node) { return FarthestOf<kFan / kStep>(node.distance, node.row); }

  void Allocate(int64_t leaves) {
    int64_t nodes = 0;
    levels_.clear();
    for (int64_t children = leaves; levels_.empty() || children > 1; nodes += children) {
      levels_.push_back({nodes, children});
      children = (children + kFan - 1) / kFan;
    }
    if (leaves <= capacity_) return;
    capacity_ = leaves;
    leaves_ = Buffer<char>(leaves * LeafBytes());
    nodes_ = Buffer<double>(nodes * NodeDoubles());
  }

  void EncloseLeaf(const Leaf &leaf, const Node &parent, int64_t slot) const {
    parent.Set(slot, FarthestOf(leaf));
    for (int64_t axis = 0; axis < dims(); ++axis) {
      V low = Splat(HUGE_VAL), high = -low;
      for (int i = 0; i < kLeaf; i += kStep) {
        const V values = Widened(leaf.coordinates + axis * kLeaf + i);
        low = LessOr(low, values), high = GreaterOr(high, values);
      }
      parent.Low(axis)[slot] = Lowest(low)[0];
      parent.High(axis)[slot] = Highest(high)[0];
    }
  }

  void EncloseNode(int level, int64_t number, const Node &parent, int64_t slot) const {
    const Node node = NodeAt(level, number);
    const int64_t children = std::min<int64_t>(kFan, levels_[level].children - number * kFan);
    parent.Set(slot, FarthestOf(node));
    for (int64_t axis = 0; axis < dims(); ++axis) {
      parent.Low(axis)[slot] = *std::min_element(node.Low(axis), node.Low(axis) + children);
      parent.High(axis)[slot] = *std::max_element(node.High(axis), node.High(axis) + children);
    }
  }

  GNN_INLINE void UpdateLeaf(const Leaf &leaf, const double *sample) const {
    V sum[kLeafVectors] = {};
    for (int64_t axis = 0; axis < dims(); ++axis) {
      Unroll<kLeafVectors>([&](auto i) GNN_LAMBDA {
        const V gap = Widened(leaf.coordinates + axis * kLeaf + i * kStep) - sample[axis];
        sum[i] = kDims > 0 && axis == 0 ? gap * gap : sum[i] + gap * gap;
      });
    }
    Unroll<kLeafVectors>([&](auto i) GNN_LAMBDA {
      StoreAs(leaf.distance + i * kStep, LessOr(sum[i], LoadAs<V>(leaf.distance + i * kStep)));
    });
  }

  // A bit for each child whose box is nearer to the sample than its farthest point is to the others.
  GNN_INLINE uint32_t InReach(const Node &node, const double *sample) const {
    Vec<int64_t> bits = {};
    Unroll<kFan / kStep>([&](auto i) GNN_LAMBDA {
      V sum = {};
      for (int64_t axis = 0; axis < dims(); ++axis) {
        const V at = Splat(sample[axis]), above_low = GreaterOr(at, LoadAs<V>(node.Low(axis) + i * kStep));
        const V gap = LessOr(above_low, LoadAs<V>(node.High(axis) + i * kStep)) - at;
        sum = kDims > 0 && axis == 0 ? gap * gap : sum + gap * gap;
      }
      const Vec<int64_t> own = Splat(int64_t{1} << (i * kStep)) << Iota<int64_t>();
      bits = sum < LoadAs<V>(node.distance + i * kStep) ? bits | own : bits;
    });
    return static_cast<uint32_t>(Fold(bits, [](auto a, auto b) GNN_LAMBDA { return a | b; })[0]);
  }

  // Returns how many leaves it visited.
  GNN_INLINE int64_t UpdateChild(int level, int64_t number, const Node &node, int slot, const double *sample) const {
    int64_t visited = 1;
    if (level == 0) {
      const Leaf leaf = LeafAt(number * kFan + slot);
      UpdateLeaf(leaf, sample);
      node.Set(slot, FarthestOf(leaf));
    } else {
      node.Set(slot, UpdateNode(level - 1, number * kFan + slot, sample, visited));
    }
    return visited;
  }

  Farthest UpdateNode(int level, int64_t number, const double *sample, int64_t &visited) const {
    const Node node = NodeAt(level, number);
    visited = 0;
    for (uint32_t left = InReach(node, sample); left != 0; left &= left - 1) {
      visited += UpdateChild(level, number, node, __builtin_ctz(left), sample);
    }
    return FarthestOf(node);
  }

  // lists[slot] gets the samples that reach that child.
  void Deal(const Node &node, const Samples &samples, Samples *lists) const {
    for (int slot = 0; slot < kFan; ++slot) lists[slot].clear();
    for (const double *sample : samples) {
      for (uint32_t left = InReach(node, sample); left != 0; left &= left - 1)
        lists[__builtin_ctz(left)].push_back(sample);
    }
  }

  // For a child of a node of `level`. `lists` has kFan for each level below.
  Farthest UpdateByMany(int level, int64_t child, const Samples &samples, Samples *lists) const {
    if (level == 0) {
      const Leaf leaf = LeafAt(child);
      for (const double *sample : samples) UpdateLeaf(leaf, sample);
      return FarthestOf(leaf);
    }
    const Node node = NodeAt(level - 1, child);
    Deal(node, samples, lists);
    for (int slot = 0; slot < kFan; ++slot) {
      if (!lists[slot].empty()) node.Set(slot, UpdateByMany(level - 1, child * kFan + slot, lists[slot], lists + kFan));
    }
    return FarthestOf(node);
  }

  const int64_t any_dims_;
  std::vector<Level> levels_;
  int64_t capacity_ = 0;  // in leaves
  Buffer<char> leaves_;
  Buffer<double> nodes_;
  Farthest farthest_ = {};
  int64_t visited_ = 0;  // leaves, by the last sample
};

}  // namespace gnn::cpu::GNN_ISA
