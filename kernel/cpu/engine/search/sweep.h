// Distances from a few queries to every point, where a tree would rule out too little.
#pragma once

#include <utility>

#include "kernel/cpu/engine/search/candidates.h"

namespace gnn::cpu::GNN_ISA {

// A tile of estimates is this many queries by this many points, and fits the second-level cache.
constexpr int64_t kSweptQueries = 32, kSweptPoints = 1024;
constexpr int64_t kSweptPitch = kSweptPoints + 3 * kBlock;

// Points in panels of kWidth, each with all its dimensions in one run of memory. That gains 1.28 in 512 dimensions.
template <class T, int kWidth>
class Panels {
 public:
  void Pack(const Columns<T> &points, int64_t first, int64_t count) {
    dims_ = points.dims();
    const int64_t panels = (count + kWidth - 1) / kWidth;
    values_.Reserve(panels * kWidth * dims_);
    ParallelRanges(panels, 4 * kWidth * dims_ * sizeof(T), [&](int64_t begin, int64_t end) {
      for (int64_t i = begin * kWidth; i < end * kWidth; i += kWidth) {
        for (int64_t d = 0; d < dims_; ++d)
          std::memcpy(At(i) + d * kWidth, points.column(d) + first + i, kWidth * sizeof(T));
      }
    });
  }

  GNN_INLINE int64_t dims() const { return dims_; }
  GNN_INLINE T *At(int64_t point) const { return values_.get() + point * dims_; }

 private:
  Scratch<T> values_;
  int64_t dims_ = 0;
};

// The sums of this many queries by this many vectors of points fill half the registers.
constexpr int kPanelQueries = kIsa == Isa::kAvx512 || kIsa == Isa::kNeon ? 8 : 4, kPanelVectors = 2;
template <class T>
using PointPanels = Panels<T, std::max(kPanelVectors *kLanes<T>, kBlock)>;
template <class T>
using QueryPanels = Panels<T, kPanelQueries>;

// tile[q * kSweptPitch + i] is the estimate from query q to point `first + i`. They are sums of squared
// differences: the usual expansion into dot products would lose the neighbours of points far from the origin.
template <class T>
void FillTile(const PointPanels<T> &points, int64_t first, int64_t count, const QueryPanels<T> &queries,
              int64_t query_count, T *tile) {
  constexpr int kVectors = kPanelVectors, kQueries = kPanelQueries, kWidth = std::max(kVectors * kLanes<T>, kBlock);
  const int64_t dims = points.dims();
  for (int64_t i = 0; i < BlocksOf(count) * kBlock; i += kVectors * kLanes<T>) {
    for (int64_t q = 0; q < query_count; q += kQueries) {
      Vec<T> sums[kQueries * kVectors];
      Unroll<kQueries * kVectors>([&](auto s) GNN_LAMBDA { sums[s] = Vec<T>{}; });
      const T *from = points.At(first + i - i % kWidth) + i % kWidth, *query = queries.At(q);
      for (int64_t d = 0; d < dims; ++d, from += kWidth, query += kQueries) {
        Unroll<kQueries * kVectors>([&](auto s) GNN_LAMBDA {
          const Vec<T> gap = LoadAs<Vec<T>>(from + s % kVectors * kLanes<T>) - query[s / kVectors];
          sums[s] += gap * gap;
        });
      }
      Unroll<kQueries * kVectors>([&](auto s) GNN_LAMBDA {
        StoreAs(tile + (q + s / kVectors) * kSweptPitch + i + s % kVectors * kLanes<T>, sums[s]);
      });
    }
  }
}

// A distance that k of a row's estimates are within: the k-th lowest of the minima of 2k or more parts of it.
template <class T>
T BoundOfRow(const T *row, int64_t count, int64_t k) {
  constexpr int64_t kMostParts = kSweptPoints / 2;
  const int64_t parts = BlocksOf(2 * k) * kBlock;
  if (2 * parts > count) return Metric<T>::kFarthest;
  T minima[kMostParts], a[kMostParts], b[kMostParts];
  for (int64_t part = 0; part < parts; part += kBlock) {
    auto least = Block<T>::Load(row + part);
    for (int64_t i = part + parts; i < count; i += parts) least = least.Min(Block<T>::Load(row + i));
    least.Store(minima + part);
  }
  return NthSmallest(minima, parts, k - 1, a, b);
}

template <class T>
GNN_INLINE void OfferRow(const T *row, const int32_t *ids, int64_t count, Candidates<T> &candidates) {
  int64_t i = 0;
  while (i < count) {
    candidates.Offer([&]() GNN_LAMBDA { return i < count; },
                     [&](const int32_t *&own_ids) GNN_LAMBDA {
                       own_ids = ids + i;
                       return Block<T>::Load(row + std::exchange(i, i + kBlock));
                     });
    if (candidates.IsFull()) candidates.Shrink();
  }
}

// Lists the rows from `begin` to `end`, but for those that repeat k earlier ones: they can be nobody's neighbours, and
// each would be a tie to settle in float64. Returns how many there are.
template <class T>
int64_t WithoutSurplusCopies(const T *rows, int64_t dims, int64_t begin, int64_t end, int64_t k, int32_t *ids) {
  struct Slot {
    uint32_t hash;
    int32_t first, copies;
  };
  const int shift = __builtin_clzll(2 * (end - begin));
  const uint64_t last = ~uint64_t{0} >> shift;
  const Buffer<Slot> slots(last + 1);
  std::fill_n(slots.get(), last + 1, Slot{});
  int64_t count = 0;
  for (int64_t id = begin; id < end; ++id) {
    const T *const row = rows + id * dims;
    uint64_t hash = 0;
    for (int64_t d = 0; d < dims; ++d) {
      hash = ((hash << 29 | hash >> 35) + BitCast<Int<T>>(row[d])) * 0x9e3779b97f4a7c15;
    }
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
    uint64_t at = hash >> shift;
    const auto is_other = [&](const Slot &slot) {
      return slot.hash != static_cast<uint32_t>(hash) || !std::equal(row, row + dims, rows + slot.first * dims);
    };
    while (slots[at].copies > 0 && is_other(slots[at])) at = (at + 1) & last;
    slots[at] = {static_cast<uint32_t>(hash), static_cast<int32_t>(id), slots[at].copies + 1};
    if (slots[at].copies <= k) ids[count++] = static_cast<int32_t>(id);
  }
  return count;
}

}  // namespace gnn::cpu::GNN_ISA
