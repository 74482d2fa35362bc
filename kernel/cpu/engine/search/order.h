// Selecting and sorting by counting and packing, which take no branch on a value. Every array has room for whole
// blocks.
#pragma once

#include <algorithm>
#include <limits>

#include "kernel/cpu/engine/search/block.h"

namespace gnn::cpu::GNN_ISA {

// For each value of `block`, how many of `values` are below it.
template <class T>
GNN_INLINE Block<Int<T>> RanksOf(const Block<T> &block, const T *values, int64_t count) {
  auto even = Block<Int<T>>::All(0), odd = even;
  const auto add = [&](Block<Int<T>> &ranks, T value) GNN_LAMBDA {
    Unroll<Block<T>::kParts>(
        [&](auto i) GNN_LAMBDA { ranks.part[i] = Splat(value) < block.part[i] ? ranks.part[i] + 1 : ranks.part[i]; });
  };
  for (int64_t i = 1; i < count; i += 2) add(even, values[i - 1]), add(odd, values[i]);
  if (count % 2) add(even, values[count - 1]);
  return Block<Int<T>>::Of([&](int i) GNN_LAMBDA { return even.part[i] + odd.part[i]; });
}

struct Sides {
  int64_t below, above;
};

// Packs the values on either side of a pivot that is one of them. `below` may be `values`. The pivot is the median of
// three at positions that `state` scrambles, so that no regular input is slow.
template <class T>
GNN_INLINE Sides SplitAtPivot(const T *values, int64_t count, uint64_t &state, T &pivot, T *below, T *above) {
  const auto draw = [&] {
    state = state * 6364136223846793005 + 1442695040888963407;
    return values[(state >> 32) * count >> 32];
  };
  const T a = draw(), b = draw(), c = draw();
  const T middle = pivot = std::max(std::min(a, b), std::min(std::max(a, b), c));
  Sides sides{0, 0};
  for (int64_t i = 0; i < count; i += kBlock) {
    const auto block = Block<T>::Load(values + i);
    const Mask low = block.Below(middle) & FirstOf(count - i), high = block.Above(middle) & FirstOf(count - i);
    block.Pack(below + sides.below, low);
    block.Pack(above + sides.above, high);
    sides.below += CountOf(low), sides.above += CountOf(high);
  }
  return sides;
}

// The value that sorting would put at `rank`. `a` and `b` are scratch, as long as `values`.
template <class T>
T NthSmallest(const T *values, int64_t count, int64_t rank, T *a, T *b) {
  for (uint64_t state = count; count > 2 * kBlock;) {
    T pivot;
    const Sides sides = SplitAtPivot(values, count, state, pivot, a, b);
    if (rank < sides.below) {
      count = sides.below;
    } else if (rank < count - sides.above) {
      return pivot;
    } else {
      rank -= count - sides.above, count = sides.above;
      std::swap(a, b);
    }
    values = a;
  }
  auto best = Block<T>::All(std::numeric_limits<T>::lowest());
  for (int64_t i = 0; i < count; i += kBlock) {
    const auto block = Block<T>::Load(values + i);
    const auto ranks = RanksOf(block, values, count);
    best = Block<T>::Of([&](int p) GNN_LAMBDA {
      const auto is_there = Iota<Int<T>>() < static_cast<Int<T>>(count - i - p * kLanes<T>);
      const auto counts = is_there & (ranks.part[p] <= static_cast<Int<T>>(rank));
      return counts ? GreaterOr(block.part[p], best.part[p]) : best.part[p];
    });
  }
  return best.Greatest();
}

// Counting takes time in the square of this.
constexpr int64_t kMostRanked = 4 * kBlock * (kVectorBytes >= 32 ? 2 : 1);

// Writes values that all differ to `sorted`. It changes `values` and `scratch`, which have a block to spare.
template <class T>
void SortDistinct(T *values, int64_t count, T *scratch, T *sorted) {
  for (uint64_t state = count; count > kMostRanked;) {
    T pivot;
    const Sides sides = SplitAtPivot(values, count, state, pivot, values, scratch);
    sorted[sides.below] = pivot;
    SortDistinct(scratch, sides.above, values + sides.below, sorted + sides.below + 1);
    count = sides.below;
  }
  Int<T> ranks[kMostRanked];
  for (int64_t i = 0; i < count; i += kBlock) RanksOf(Block<T>::Load(values + i), values, count).Store(ranks + i);
  ForEachKey(ranks, count, [&](int64_t i, int64_t rank) GNN_LAMBDA { sorted[rank] = values[i]; });
}

}  // namespace gnn::cpu::GNN_ISA
