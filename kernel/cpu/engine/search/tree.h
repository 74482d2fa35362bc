// A k-d tree with no pointers. The points are put in an order in which each run of 16, of 256, ... is compact, and a
// box around each such run makes a node. Splits are at medians, so the depth does not depend on how points are spread.
#pragma once

#include <vector>

#include "kernel/cpu/engine/search/columns.h"
#include "kernel/cpu/engine/search/order.h"

namespace gnn::cpu::GNN_ISA {

// Puts points in that order. Equal points keep theirs.
template <class T>
class TreeOrder {
 public:
  void Arrange(const Columns<T> &points) {
    points_ = &points;
    for (Scratch<T> *scratch : {&a_, &b_}) scratch->Reserve(points.stride());
    ids_.Reserve(points.stride());
    masks_.Reserve(points.stride() / kBlock);
    const int64_t tasks = TaskCount(points.count() * kBytesEach);
    if (tasks == 1) return SplitAll({0, points.count()});
    std::vector<Run> runs{{0, points.count()}}, halves;
    for (; static_cast<int64_t>(runs.size()) < tasks; runs.swap(halves)) {
      halves.resize(2 * runs.size());
      ParallelFor(runs.size(), [&](int64_t i) {
        const int64_t middle = runs[i].end - runs[i].begin > kBlock ? Split(runs[i]) : runs[i].end;
        halves[2 * i] = {runs[i].begin, middle}, halves[2 * i + 1] = {middle, runs[i].end};
      });
    }
    ParallelFor(runs.size(), [&](int64_t i) { SplitAll(runs[i]); });
  }

 private:
  static constexpr int64_t kBytesEach = 256;

  struct Run {
    int64_t begin, end;
  };

  void SplitAll(Run run) {
    while (run.end - run.begin > kBlock) {
      const int64_t middle = Split(run);
      SplitAll({run.begin, middle});
      run.begin = middle;
    }
  }

  const T *WidestColumn(const Run &run) const {
    // A few blocks show the shape of a long run.
    const int64_t step = kBlock * (1 + (run.end - run.begin) / (64 * kBlock));
    int64_t widest = 0;
    T width = -1;
    for (int64_t d = 0; d < points_->dims(); ++d) {
      const T *const column = points_->column(d);
      auto low = Block<T>::All(column[run.end - 1]), high = low;
      for (int64_t i = run.begin; i < run.end; i += step) {
        low = low.Min(Block<T>::Load(column + i)), high = high.Max(Block<T>::Load(column + i));
      }
      const T own = high.Greatest() - low.Least();
      widest = own > width ? d : widest, width = std::max(own, width);
    }
    return points_->column(widest);
  }

  // Moves the lowest points along the widest axis to the front, as many as the largest power of two below their number.
  int64_t Split(const Run &run) {
    const int64_t count = run.end - run.begin, left = int64_t{1} << (63 - __builtin_clzll(count - 1));
    const T *const keys = WidestColumn(run) + run.begin;
    const T median = NthSmallest(keys, count, left - 1, &a_[run.begin], &b_[run.begin]);
    const int64_t blocks = BlocksOf(count);
    Mask *const masks = &masks_[run.begin / kBlock];
    int64_t excess = -left;
    for (int64_t i = 0; i < blocks; ++i) excess += CountOf(masks[i] = Block<T>::Load(keys + i * kBlock).AtMost(median));
    for (int64_t i = blocks - 1; excess > 0; --i) {
      for (Mask ties = masks[i] & ~Block<T>::Load(keys + i * kBlock).Below(median); ties && excess > 0; --excess) {
        const Mask last = 1 << (31 - __builtin_clz(ties));
        ties ^= last, masks[i] ^= last;
      }
    }
    for (int64_t d = 0; d < points_->dims(); ++d)
      Partition(points_->column(d) + run.begin, blocks, masks, &a_[run.begin]);
    Partition(points_->ids() + run.begin, blocks, masks, &ids_[run.begin]);
    return run.begin + left;
  }

  template <class U>
  GNN_INLINE static void Partition(U *values, int64_t blocks, const Mask *masks, U *scratch) {
    int64_t left = 0, right = 0;
    for (int64_t i = 0; i < blocks; ++i) {
      const auto block = Block<U>::Load(values + i * kBlock);
      const Mask mask = masks[i];
      block.Pack(values + left, mask);
      block.Pack(scratch + right, mask ^ kWholeBlock);
      left += CountOf(mask), right += kBlock - CountOf(mask);
    }
    for (int64_t i = 0; i < right; i += kBlock) Block<U>::Load(scratch + i).Store(values + left + i);
  }

  const Columns<T> *points_ = nullptr;
  Scratch<T> a_, b_;
  Scratch<int32_t> ids_;
  Scratch<Mask> masks_;
};

// Enough for 2^32 points.
constexpr int kMostLevels = 7;

// Box i of level 0 holds block i of the points, and box i of a higher level holds block i of the level below. The top
// level is one block. Columns 2d and 2d + 1 are the boxes' ends in dimension d, and a box's id is its points' lowest.
template <class T>
class Boxes {
 public:
  void Enclose(const Columns<T> &points) {
    const Columns<T> *inner = &points;
    for (top_ = 0;; inner = &levels_[top_++]) {
      Columns<T> &level = levels_[top_];
      level.Resize(BlocksOf(inner->count()), 2 * points.dims());
      ParallelRanges(level.count(), kBlock * level.dims() * sizeof(T), [&](int64_t begin, int64_t end) {
        for (int64_t c = 0; c < level.dims(); ++c) {
          const T *const from = inner->column(top_ == 0 ? c / 2 : c);
          for (int64_t i = begin; i < end; ++i) {
            const auto first = Block<T>::All(from[i * kBlock]), all = Block<T>::Load(from + i * kBlock);
            level.column(c)[i] = c % 2 ? first.Max(all).Greatest() : first.Min(all).Least();
          }
        }
        for (int64_t i = begin; i < end; ++i) level.ids()[i] = Block<int32_t>::Load(inner->ids() + i * kBlock).Least();
      });
      if (level.count() <= kBlock) return;
    }
  }

  GNN_INLINE int top() const { return top_; }
  GNN_INLINE const Columns<T> &operator[](int level) const { return levels_[level]; }

 private:
  Columns<T> levels_[kMostLevels];
  int top_ = 0;
};

}  // namespace gnn::cpu::GNN_ISA
