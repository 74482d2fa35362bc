// A second box for each node of a tree, turned to fit its points. Around a slanted line or a curved surface an upright
// box is mostly empty, and a query from afar has to open more of them the more points there are.
#pragma once

#include <array>
#include <atomic>
#include <cmath>

#include "kernel/cpu/engine/search/tree.h"
#include "kernel/cpu/engine/tuning.h"

namespace gnn::cpu::GNN_ISA {

template <class T>
class TurnedBoxes {
 public:
  void Reset() { spent_ = 0, is_ready_ = false; }
  GNN_INLINE bool IsReady() const { return is_ready_.load(std::memory_order_acquire); }

  // Notes a long descent, from any thread. The one that takes their cost past that of the boxes makes them.
  void Charge(int64_t leaves, const Columns<T> &points, const Boxes<T> &boxes) {
    if (IsReady() || points.dims() < 2 || points.dims() > kMostSureDims) return;
    const int64_t cost = kLeavesToTurnPoint * points.count(), before = spent_.fetch_add(leaves);
    if (before >= cost || before + leaves < cost) return;
    dims_ = points.dims();
    for (int level = 0; level <= boxes.top(); ++level) {
      const int64_t run = int64_t{kBlock} << 4 * level, count = boxes[level].count();
      levels_[level].Resize(count, dims_ * (dims_ + 3));
      for (int64_t box = 0; box < count; ++box)
        Fit(points, box * run, std::min((box + 1) * run, points.count()), levels_[level], box);
    }
    is_ready_.store(true, std::memory_order_release);
  }

  // For each box of a node, less than the squared distance to any of its points.
  Block<double> Gaps(int level, int64_t node, const T *query) const {
    const auto load = [&](int64_t c)
                          GNN_LAMBDA { return Block<double>::Load(levels_[level].column(c) + node * kBlock); };
    const auto add_product = [](Block<double> &sum, const Block<double> &a, const Block<double> &b) GNN_LAMBDA {
      sum = Block<double>::Of([&](int p) GNN_LAMBDA { return sum.part[p] + a.part[p] * b.part[p]; });
    };
    Block<double> offsets[kMostSureDims], reach = Block<double>::All(0), gaps = reach;
    for (int64_t d = 0; d < dims_; ++d) {
      const Block<double> origin = load(d);
      offsets[d] = Block<double>::Of([&](int p) GNN_LAMBDA { return double{query[d]} - origin.part[p]; });
      add_product(reach, offsets[d], offsets[d]);
    }
    for (int64_t axis = 0; axis < dims_; ++axis) {
      const int64_t first = ColumnOf(axis);
      auto along = Block<double>::All(0);
      for (int64_t d = 0; d < dims_; ++d) add_product(along, offsets[d], load(first + d));
      const Block<double> inside = along.Max(load(first + dims_)).Min(load(first + dims_ + 1));
      const auto gap = Block<double>::Of([&](int p) GNN_LAMBDA { return inside.part[p] - along.part[p]; });
      add_product(gaps, gap, gap);
    }
    return Block<double>::Of([&](int p) GNN_LAMBDA {
      return gaps.part[p] - kRounding * reach.part[p] - std::numeric_limits<double>::min();
    });
  }

 private:
  using Vector = std::array<double, kMostSureDims>;
  // Far above what rounding can do to a frame, or to a place in it.
  static constexpr double kRounding = 1e-13;

  // A box's columns are its origin, which is its first point, and then each axis's direction and two ends.
  int64_t ColumnOf(int64_t axis) const { return dims_ + axis * (dims_ + 2); }

  // Each axis in turn points at the point that is farthest from the span of those before it.
  void Fit(const Columns<T> &points, int64_t begin, int64_t end, const Columns<double> &level, int64_t box) const {
    std::array<Vector, kMostSureDims> frame{};
    for (int64_t d = 0; d < dims_; ++d) frame[d][d] = 1, level.column(d)[box] = points.column(d)[begin];
    const auto along = [&](int64_t axis, int64_t i) GNN_LAMBDA {
      double sum = 0;
      for (int64_t d = 0; d < dims_; ++d)
        sum += frame[axis][d] * (double{points.column(d)[i]} - points.column(d)[begin]);
      return sum;
    };
    double length = 0;
    for (int64_t axis = 0; axis < dims_; ++axis) {
      int64_t farthest = begin;
      double most = 0;
      // A few points show the shape of a long run.
      for (int64_t i = begin; axis + 1 < dims_ && i < end; i += 1 + (end - begin) / 64) {
        double squares = 0;
        for (int64_t rest = axis; rest < dims_; ++rest) squares += along(rest, i) * along(rest, i);
        if (squares > most) most = squares, farthest = i;
      }
      for (int64_t rest = axis + 1; rest < dims_; ++rest) {
        const double x = along(axis, farthest), y = along(rest, farthest), radius = std::hypot(x, y);
        // Rotations keep the frame at right angles, but not with a sine that has lost digits to underflow.
        for (int64_t d = 0; radius > 1e-100 && d < dims_; ++d) {
          const double a = frame[axis][d], b = frame[rest][d];
          frame[axis][d] = x / radius * a + y / radius * b, frame[rest][d] = x / radius * b - y / radius * a;
        }
      }
      double low = 0, high = 0;
      for (int64_t i = begin; i < end; ++i) low = std::min(low, along(axis, i)), high = std::max(high, along(axis, i));
      for (int64_t d = 0; d < dims_; ++d) level.column(ColumnOf(axis) + d)[box] = frame[axis][d];
      level.column(ColumnOf(axis) + dims_)[box] = low, level.column(ColumnOf(axis) + dims_ + 1)[box] = high;
      length += high - low;
    }
    for (int64_t axis = 0; axis < dims_; ++axis) {
      level.column(ColumnOf(axis) + dims_)[box] -= kRounding * length;
      level.column(ColumnOf(axis) + dims_ + 1)[box] += kRounding * length;
    }
  }

  Columns<double> levels_[kMostLevels];
  int64_t dims_ = 0;
  std::atomic<int64_t> spent_{0};
  std::atomic<bool> is_ready_{false};
};

}  // namespace gnn::cpu::GNN_ISA
