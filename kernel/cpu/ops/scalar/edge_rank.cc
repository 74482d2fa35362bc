#include "kernel/common/ops/edge_rank.h"

#include <algorithm>
#include <numeric>

#include "kernel/cpu/engine/index/segments.h"
#include "kernel/cpu/engine/index/sort.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu {
namespace {

// Sorts `order` stably by keys[order[i]], a digit at a time. A digit has about as many values as there are edges, so
// node numbers take one pass, and sparse 64-bit ones a few, in linear memory.
void SortBy(const Indices &keys, Buffer<int64_t> &order) {
  const int64_t count = keys.count, largest = keys.Max(0);
  const int bits = std::max(8, 64 - __builtin_clzll(count));
  const int64_t mask = (int64_t{1} << bits) - 1;
  const Buffer<int64_t> digits(count), offsets(mask + 2);
  Buffer<int64_t> sorted(count);
  for (int shift = 0; shift < 63 && largest >> shift != 0; shift += bits) {
    ParallelRanges(count, 24, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) digits[i] = keys[order[i]] >> shift & mask;
    });
    CountingSort(Indices(digits.get(), true, count), Indices(offsets.get(), true, std::min(mask, largest >> shift) + 2),
                 [&](int64_t first, int64_t length, const int64_t *slots) {
                   for (int64_t i = 0; i < length; ++i) sorted[slots[i]] = order[first + i];
                 });
    std::swap(order, sorted);
  }
}

}  // namespace

GNN_SCALAR_KERNEL(EdgeRank, op) {
  const Indices rows(op.row, op.caller, "row"), columns(op.col, op.caller, "col");
  if (rows.count == 0) return;
  rows.CheckNotNegative();
  columns.CheckNotNegative();
  Buffer<int64_t> order(rows.count);
  std::iota(order.get(), order.get() + rows.count, int64_t{0});
  SortBy(columns, order);
  SortBy(rows, order);
  Indices(op.out).Visit([&](auto *out) {
    for (int64_t i = 0, rank = 0, previous = order[0]; i < rows.count; previous = order[i++]) {
      rank += rows[order[i]] != rows[previous] || columns[order[i]] != columns[previous];
      out[order[i]] = rank;
    }
  });
}

}  // namespace gnn::cpu
