#include "kernel/cpu/engine/transpose.h"

#include <atomic>

#include "kernel/common/error.h"
#include "kernel/cpu/engine/sort.h"
#include "kernel/cpu/engine/spread.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// Sums of a hash of each edge's (row, column, number). The hash sees only the low 32 bits of an index, and `is_wide` is
// set if there are others.
struct Checksum {
  uint32_t sum = 0;
  bool is_wide = false;
};

// Of `count` edges. `own` is each one's row, or with kByColumn its column, and `others` the opposite.
template <bool kByColumn, class Other, class Number>
Checksum HashEdges(const uint32_t *own, const Other *others, Number number_of, int64_t count) {
  uint32_t sum = 0;
  decltype(*others | number_of(0)) bits = 0;
  for (int64_t i = 0; i < count; ++i) {
    const auto other = static_cast<uint32_t>(others[i]);
    const uint32_t row = kByColumn ? other : own[i], column = kByColumn ? own[i] : other;
    uint32_t hash = row * 0x9e3779b1 + column * 0x85ebca6b + static_cast<uint32_t>(number_of(i));
    hash = (hash ^ hash >> 15) * 0xc2b2ae35;
    sum += hash ^ hash >> 13;
    bits |= others[i] | number_of(i);
  }
  return {sum, int64_t{bits} >> 32 != 0};
}

// Each segment is a row, whose edges are numbered by position, or with kByColumn a column, and `order` numbers them.
template <bool kByColumn>
Checksum HashGraph(const Segments &segments, const Indices &others, const Indices &order) {
  std::atomic<uint32_t> sum{0};
  std::atomic<bool> is_wide{false};
  MapTiles(segments, Tiling(segments, 1, kMostTileRows, 1), [&] {
    return [&](const Tile &tile) {
      uint32_t own[kMostTileRows + kBufferSlack / sizeof(uint32_t)];
      SegmentNumbers(tile, own);
      const int64_t first = tile.first_position;
      const Checksum part = others.Visit([&](const auto *other) {
        const auto hash = [&](auto number_of) {
          return HashEdges<kByColumn>(own, other + first, number_of, tile.Positions());
        };
        if constexpr (kByColumn) {
          return order.Visit([&](const auto *edges) { return hash([=](int64_t i) { return edges[first + i]; }); });
        } else {
          return hash([=](int64_t i) { return static_cast<uint32_t>(first) + static_cast<uint32_t>(i); });
        }
      });
      sum += part.sum;
      if (part.is_wide) is_wide = true;
    };
  });
  return {sum, is_wide};
}

}  // namespace

void Transpose(const Segments &graph, const Indices &columns, const Transposed &transposed) {
  const int64_t begin = graph.Begin();
  const Place place_order = PlacePositions(transposed.order, begin);
  const auto place = [&](int64_t first, int64_t count, const int64_t *slots) {
    if (transposed.order.count > 0) place_order(first, count, slots);
    Tile tile;
    int64_t rows[kSortBlock + kBufferSlack / sizeof(int64_t)];
    const int64_t end = begin + first + count;
    for (int64_t position = begin + first; position < end; position += tile.Positions(), slots += tile.Positions()) {
      tile.SetWithin(graph.offsets, position, end);
      SegmentNumbers(tile, rows);
      transposed.rows.Scatter(slots, tile.Positions(), rows);
    }
  };
  CountingSort(columns.Slice(begin, graph.End() - begin), transposed.offsets, place);
}

void CheckTransposed(const Segments &graph, const Indices &columns, const Transposed &transposed) {
  const Segments by_column{transposed.offsets};
  transposed.offsets.CheckOffsets(columns.count, "entries of indices");
  if (by_column.End() - by_column.Begin() != graph.End() - graph.Begin()) FailWrongTranspose(*columns.caller);
  const Checksum given = HashGraph<false>(graph, columns, {});
  const Checksum claimed = HashGraph<true>(by_column, transposed.rows, transposed.order);
  if (given.sum != claimed.sum) FailWrongTranspose(*columns.caller);
  if (!given.is_wide && !claimed.is_wide) return;
  CheckColumns(graph, columns, by_column.Count());
  CheckColumns(by_column, transposed.rows, graph.Count());
  CheckColumns(by_column, transposed.order, columns.count);
}

}  // namespace gnn::cpu::GNN_ISA
