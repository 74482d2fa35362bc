#include "kernel/cpu/engine/transpose.h"

#include <atomic>

#include "kernel/common/error.h"
#include "kernel/cpu/engine/sort.h"
#include "kernel/cpu/engine/spread.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// The sum over edges of a hash of (row, column, edge). Each segment is a row, or with kByColumn a column. The hash
// sees only the low 32 bits of an index, and `is_wide` is set if there are others.
template <bool kByColumn>
uint32_t Checksum(const Segments &segments, const Indices &others, const Indices &order, std::atomic<bool> &is_wide) {
  std::atomic<uint32_t> total{0};
  MapTiles(segments, Tiling(segments, 1, kMostTileRows, 1), [&] {
    return [&](const Tile &tile) {
      uint32_t own[kMostTileRows + kBufferSlack / sizeof(uint32_t)], sum = 0;
      SegmentNumbers(tile, own);
      const int64_t first = tile.first_position, count = tile.Positions();
      const auto hash_all = [&](const auto *other, const auto *edges) {
        decltype(*other | *edges) bits = 0;
        for (int64_t i = 0; i < count; ++i) {
          const auto theirs = static_cast<uint32_t>(other[i]);
          const uint32_t row = kByColumn ? theirs : own[i], column = kByColumn ? own[i] : theirs;
          const auto edge =
              kByColumn ? static_cast<uint32_t>(edges[i]) : static_cast<uint32_t>(first) + static_cast<uint32_t>(i);
          uint32_t hash = row * 0x9e3779b1 + column * 0x85ebca6b + edge;
          hash = (hash ^ hash >> 15) * 0xc2b2ae35;
          sum += hash ^ hash >> 13;
          bits |= other[i] | edges[i];
        }
        if (int64_t{bits} >> 32 != 0) is_wide = true;
      };
      others.Visit([&](const auto *other) {
        if constexpr (kByColumn) {
          order.Visit([&](const auto *edges) { hash_all(other + first, edges + first); });
        } else {
          hash_all(other + first, other + first);
        }
      });
      total += sum;
    };
  });
  return total;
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
  std::atomic<bool> is_wide{false};
  if (by_column.End() - by_column.Begin() != graph.End() - graph.Begin() ||
      Checksum<false>(graph, columns, {}, is_wide) !=
          Checksum<true>(by_column, transposed.rows, transposed.order, is_wide)) {
    FailWrongTranspose(*columns.caller);
  }
  if (!is_wide) return;
  CheckColumns(graph, columns, by_column.Count());
  CheckColumns(by_column, transposed.rows, graph.Count());
  CheckColumns(by_column, transposed.order, columns.count);
}

}  // namespace gnn::cpu::GNN_ISA
