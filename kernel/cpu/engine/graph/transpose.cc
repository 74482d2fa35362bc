#include "kernel/cpu/engine/graph/transpose.h"

#include <atomic>

#include "kernel/common/error.h"
#include "kernel/common/transposed.h"
#include "kernel/cpu/engine/index/scans.h"
#include "kernel/cpu/engine/index/sort.h"
#include "kernel/cpu/engine/index/tiles.h"

namespace gnn::cpu {
namespace {

// Each segment is a row, whose edges are numbered by position, or a column, if there is an `order` to number them.
Checksum HashGraph(const Segments &segments, const Indices &others, const Indices *order) {
  std::atomic<uint32_t> sum{0};
  std::atomic<bool> is_wide{false};
  MapTiles(segments, Tiling(segments, 1, {kMostTileRows, 1}), [&] {
    return [&](const Tile &tile) {
      uint32_t own[kMostTileRows + kBufferSlack / sizeof(uint32_t)];
      SegmentNumbers(tile, own);
      const Checksum part = Scans().hash(own, others, order, tile.first_position, tile.Positions());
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

Transposed GivenTranspose(const Segments &graph, const Indices &columns, const Array &t_indptr, const Array &t_indices,
                          const Array &t_perm) {
  const std::string &caller = *columns.caller;
  const Transposed transposed{Indices(t_indptr, caller, "transposed[0]"), Indices(t_indices, caller, "transposed[1]"),
                              IsFloat(t_perm.dtype) ? Indices() : Indices(t_perm, caller, "transposed[2]")};
  const Segments by_column{transposed.offsets};
  transposed.offsets.CheckOffsets(columns.count, "entries of indices");
  if (IsVouched(t_indices)) return transposed;
  if (by_column.End() - by_column.Begin() != graph.End() - graph.Begin()) FailWrongTranspose(caller);
  const Checksum given = HashGraph(graph, columns, nullptr);
  const Checksum claimed = HashGraph(by_column, transposed.rows, &transposed.order);
  if (given.sum != claimed.sum) FailWrongTranspose(caller);
  if (!given.is_wide && !claimed.is_wide) return transposed;
  CheckColumns(graph, columns, by_column.Count());
  CheckColumns(by_column, transposed.rows, graph.Count());
  CheckColumns(by_column, transposed.order, columns.count);
  return transposed;
}

}  // namespace gnn::cpu
