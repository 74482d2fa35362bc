#include "kernel/cpu/engine/clouds/spatial_order.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {
namespace {

struct OrderRun {
  uint64_t *begin, *end;
  int64_t size() const { return end - begin; }
};

// std::nth_element for distinct entries, with no branch on them: that one mispredicts every other.
void SplitEntries(uint64_t *begin, uint64_t *middle, uint64_t *end) {
  for (int rounds = 0; begin < middle && middle < end; ++rounds) {
    if (rounds == 64) return std::nth_element(begin, middle, end);
    const int64_t size = end - begin;
    uint64_t *a = begin + size / 4, *b = begin + size / 2, *c = end - 1 - size / 4;
    const uint64_t pivot = std::max(std::min(*a, *b), std::min(std::max(*a, *b), *c));
    std::swap(*(pivot == *a ? a : pivot == *b ? b : c), end[-1]);
    uint64_t *split = begin;
    for (uint64_t *at = begin; at < end - 1; ++at) {
      const uint64_t entry = *at;
      *at = *split;
      *split = entry;
      split += entry < pivot;
    }
    std::swap(*split, end[-1]);
    split < middle ? begin = split + 1 : end = split;
  }
}

template <class T>
class SpatialOrder {
 public:
  SpatialOrder(const T *x, int64_t points, int64_t dims, int64_t leaf)
      : x_(x), dims_(dims), leaf_(leaf), is_large_(points * dims * kBytes > kLargeBytes) {}

  // Returns where the second part starts.
  uint64_t *Split(const OrderRun &run) const {
    const T *const column = x_ + WidestAxis(run);
    // A key has 20 bits of mantissa. Measuring from a point of the run keeps them for clouds far from the origin.
    const double origin = column[RowOf(run.begin[run.size() / 2]) * dims_];
    for (uint64_t *entry = run.begin; entry < run.end; ++entry) {
      if (is_large_ && run.end - entry > kAhead) __builtin_prefetch(column + RowOf(entry[kAhead]) * dims_);
      const double offset = column[RowOf(*entry) * dims_] - origin;
      int64_t bits;
      std::memcpy(&bits, &offset, sizeof(bits));
      *entry = static_cast<uint64_t>(bits ^ (bits >> 63 | INT64_MIN)) >> 32 << 32 | RowOf(*entry);
    }
    int64_t first_part = leaf_;
    while (2 * first_part < run.size()) first_part *= 2;
    SplitEntries(run.begin, run.begin + first_part, run.end);
    return run.begin + first_part;
  }

  void Finish(OrderRun run) const {
    while (run.size() > leaf_) {
      if (is_large_ && run.size() * dims_ * kBytes <= kCopiedBytes) return FinishOnCopy(run);
      uint64_t *const middle = Split(run);
      Finish({run.begin, middle});
      run.begin = middle;
    }
  }

 private:
  // A run's points lie all over a large cloud. Copied together, they stay in the cache for the splits that are left.
  static constexpr int64_t kLargeBytes = 1 << 20, kCopiedBytes = 512 << 10;
  static constexpr int64_t kBytes = sizeof(T), kAhead = 32;

  void FinishOnCopy(const OrderRun &run) const {
    const std::vector<uint64_t> rows(run.begin, run.end);
    std::vector<T> copy(run.size() * dims_);
    for (int64_t i = 0; i < run.size(); ++i) {
      if (i + kAhead < run.size()) __builtin_prefetch(x_ + RowOf(rows[i + kAhead]) * dims_);
      for (int64_t axis = 0; axis < dims_; ++axis) copy[i * dims_ + axis] = x_[RowOf(rows[i]) * dims_ + axis];
    }
    std::iota(run.begin, run.end, 0);
    SpatialOrder(copy.data(), run.size(), dims_, leaf_).Finish(run);
    for (uint64_t *entry = run.begin; entry < run.end; ++entry) *entry = rows[RowOf(*entry)];
  }

  // Going by a sample, which a few far outliers seldom sway.
  int64_t WidestAxis(const OrderRun &run) const {
    constexpr int kSample = 16;
    const T *rows[kSample];
    for (int i = 0; i < kSample; ++i) rows[i] = x_ + RowOf(run.begin[run.size() * i / kSample]) * dims_;
    int64_t widest = 0;
    T most = 0;
    for (int64_t axis = 0; axis < dims_; ++axis) {
      T low = rows[0][axis], high = low;
      for (const T *row : rows) low = std::min(low, row[axis]), high = std::max(high, row[axis]);
      if (high - low > most) most = high - low, widest = axis;
    }
    return widest;
  }

  const T *const x_;
  const int64_t dims_, leaf_;
  const bool is_large_;
};

template <class T>
void OrderRows(const T *x, int64_t points, int64_t dims, int64_t leaf, uint64_t *order) {
  constexpr int64_t kBytesEach = 128;
  std::iota(order, order + points, 0);
  const SpatialOrder<T> splitter(x, points, dims, leaf);
  const int64_t tasks = TaskCount(points * kBytesEach);
  if (tasks == 1) return splitter.Finish({order, order + points});
  std::vector<OrderRun> runs{{order, order + points}};
  for (int64_t count = 1; count < tasks; count *= 2) {
    runs.resize(2 * count);
    ParallelFor(count, [&](int64_t i) {
      uint64_t *const middle = runs[i].size() > leaf ? splitter.Split(runs[i]) : runs[i].end;
      runs[count + i] = {middle, runs[i].end};
      runs[i].end = middle;
    });
  }
  ParallelFor(static_cast<int64_t>(runs.size()), [&](int64_t i) { splitter.Finish(runs[i]); });
}

}  // namespace

void OrderInSpace(const float *x, int64_t points, int64_t dims, int64_t leaf, uint64_t *order) {
  OrderRows(x, points, dims, leaf, order);
}

void OrderInSpace(const double *x, int64_t points, int64_t dims, int64_t leaf, uint64_t *order) {
  OrderRows(x, points, dims, leaf, order);
}

}  // namespace gnn::cpu
