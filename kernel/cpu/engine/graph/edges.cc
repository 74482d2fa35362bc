#include "kernel/cpu/engine/graph/edges.h"

#include <cstring>
#include <numeric>
#include <vector>

#include "kernel/common/system/memory.h"
#include "kernel/cpu/engine/graph/transpose.h"
#include "kernel/cpu/engine/index/scans.h"
#include "kernel/cpu/engine/index/sort.h"

namespace gnn::cpu {
namespace {

void CheckPermutation(const Indices &perm) {
  std::vector<uint8_t> seen(perm.count);
  int64_t block[kSortBlock];
  for (int64_t first = 0; first < perm.count; first += kSortBlock) {
    const int64_t count = std::min(kSortBlock, perm.count - first);
    perm.ReadBelow(perm.count, first, count, block);
    ForEachKey(block, count, [marks = seen.data()](int64_t, int64_t key) GNN_LAMBDA { marks[key] = 1; });
  }
  if (std::memchr(seen.data(), 0, seen.size()) == nullptr) return;
  for (int64_t i = 0;; ++i) {
    if (seen[perm[i]]++ > 1) FailRepeated(perm.Entry(i));
  }
}

void Number(int64_t first, int64_t count, EdgeBlock &block) {
  std::iota(block.Of(Side::kEdge), block.Of(Side::kEdge) + count + kPickLead, first);
}

Side Opposite(Side side) { return side == Side::kRow ? Side::kColumn : Side::kRow; }

}  // namespace

void GroupedEdges::Read(const Tile &tile, EdgeBlock &block) const {
  const int64_t first = tile.first_position, count = tile.Positions();
  block.count = count, block.is_run = !numbers;
  SegmentNumbers(tile, block.Of(side));
  std::fill_n(block.Of(side) + count, kPickLead, tile.first_segment + tile.runs);
  others.Pick(other_count, first, count, block.Of(Opposite(side)));
  numbers ? static_cast<void>(numbers->Pick(others.count, first, count, block.Of(Side::kEdge)))
          : Number(first, count, block);
}

ProductEdges::ProductEdges(const EdgeProduct &op)
    : op_(op),
      sizes_(SizesOf(op)),
      rows_(op.rows, op.caller, RowsName(op)),
      columns_(op.columns, op.caller, ColumnsName(op)) {
  if (op.is_csr) rows_.CheckOffsets(sizes_.edges, "entries of indices");
  if (!op.perm) return;
  perm_.emplace(*op.perm, op.caller, "perm");
  if (sizes_.edges > 0) CheckPermutation(*perm_);
}

GroupedEdges ProductEdges::By(Side side) const {
  if (!op_.is_csr) return Sorted(side, false);
  return side == Side::kRow ? GroupedEdges{side, {rows_}, columns_, sizes_.columns, perm_} : Transposed();
}

Indices ProductEdges::RowOffsets(OwnedIndices &memory) const {
  if (op_.is_csr) return rows_;
  memory = Sorted(Side::kRow, true).own_offsets;
  return memory;
}

void ProductEdges::Read(int64_t first, int64_t count, EdgeBlock &block) const {
  int64_t *const rows = block.Of(Side::kRow), *const columns = block.Of(Side::kColumn);
  block.count = count, block.is_run = true;
  Number(first, count, block);
  const bool rows_fit = Scans().widen(rows_, sizes_.rows - 1, first, count, rows);
  const bool columns_fit = Scans().widen(columns_, sizes_.columns - 1, first, count, columns);
  if (!rows_fit || !columns_fit) {
    block.count = 0, block.is_run = false;
    for (int64_t i = 0; i < count; ++i) {
      if (op_.ignore_negative && (rows[i] | columns[i]) < 0) continue;
      if (rows[i] < 0 || rows[i] >= sizes_.rows) FailOutOfRange(rows_.Entry(first + i), sizes_.rows);
      if (columns[i] < 0 || columns[i] >= sizes_.columns) FailOutOfRange(columns_.Entry(first + i), sizes_.columns);
      rows[block.count] = rows[i], columns[block.count] = columns[i];
      block.Of(Side::kEdge)[block.count++] = first + i;
    }
  }
  const int64_t ahead = std::min(kPickLead, sizes_.edges - first - count);
  for (const Side side : {Side::kRow, Side::kColumn}) {
    int64_t *const later = block.Of(side) + block.count;
    std::fill_n(later, kPickLead, 0);
    (side == Side::kRow ? rows_ : columns_).Read(first + count, ahead, later);
  }
}

// body(first, count, block) for each block of a list's edges.
template <class Body>
void ProductEdges::ForEachBlock(Body body) const {
  ParallelRanges(sizes_.edges, 24, [&](int64_t first, int64_t end) {
    EdgeBlock block(kSortBlock);
    for (; first < end; first += kSortBlock) {
      const int64_t count = std::min(kSortBlock, end - first);
      Read(first, count, block);
      body(first, count, block);
    }
  });
}

void ProductEdges::Check() const {
  if (op_.is_csr) return CheckColumns({rows_}, columns_, sizes_.columns);
  ForEachBlock([](int64_t, int64_t, const EdgeBlock &) {});
}

GroupedEdges ProductEdges::Transposed() const {
  const Segments graph{rows_};
  const int64_t edges = sizes_.edges;
  GroupedEdges grouped{Side::kColumn, {}, {}, sizes_.rows};
  cpu::Transposed transposed;
  if (op_.t_indptr) {
    transposed = GivenTranspose(graph, columns_, *op_.t_indptr, *op_.t_indices, *op_.t_perm);
  } else {
    grouped.own_offsets = OwnedIndices(op_.caller, sizes_.columns + 1, edges);
    grouped.own_others = OwnedIndices(op_.caller, edges, sizes_.rows);
    grouped.own_numbers = OwnedIndices(op_.caller, edges, edges);
    transposed = {grouped.own_offsets, grouped.own_others, grouped.own_numbers};
    Transpose(graph, columns_, transposed);
  }
  grouped.segments = {transposed.offsets}, grouped.others = transposed.rows, grouped.numbers = transposed.order;
  if (!perm_) return grouped;

  if (op_.t_indptr) grouped.own_numbers = OwnedIndices(op_.caller, edges, edges);
  const int64_t begin = grouped.segments.Begin();
  ParallelRanges(grouped.segments.End() - begin, 24, [&](int64_t first, int64_t end) {
    int64_t block[kSortBlock];
    for (; first < end; first += kSortBlock) {
      const int64_t count = std::min(kSortBlock, end - first);
      transposed.order.ReadBelow(edges, begin + first, count, block);
      perm_->Visit([&](const auto *perm) {
        ForEachKey(block, count, [&](int64_t i, int64_t position) GNN_LAMBDA { block[i] = perm[position]; });
      });
      grouped.own_numbers.Write(begin + first, count, block);
    }
  });
  grouped.numbers = grouped.own_numbers;
  return grouped;
}

// Padding goes to one more segment, which is then cut off.
GroupedEdges ProductEdges::Sorted(Side side, bool only_offsets) const {
  const bool by_row = side == Side::kRow;
  const int64_t count = by_row ? sizes_.rows : sizes_.columns, edges = sizes_.edges;
  GroupedEdges grouped{side, {}, {}, by_row ? sizes_.columns : sizes_.rows};
  const Indices &others = by_row ? columns_ : rows_;
  CheckAllocation(op_.caller, "a table of segments", {count}, 8);
  OwnedIndices padded_keys;
  if (op_.ignore_negative) {
    padded_keys = OwnedIndices(op_.caller, edges, count);
    ForEachBlock([&](int64_t first, int64_t length, const EdgeBlock &block) {
      if (block.is_run) return padded_keys.Write(first, length, block.Of(side));
      padded_keys.Visit([&](auto *keys) { std::fill_n(keys + first, length, count); });
      padded_keys.Scatter(block.Of(Side::kEdge), block.count, block.Of(side));
    });
  }
  grouped.own_offsets = OwnedIndices(op_.caller, count + 1 + op_.ignore_negative, edges);
  grouped.own_others = OwnedIndices(op_.caller, only_offsets ? 0 : edges, grouped.other_count);
  grouped.own_numbers = OwnedIndices(op_.caller, only_offsets ? 0 : edges, edges);
  const Place number = PlacePositions(grouped.own_numbers);
  const Place place = [&](int64_t first, int64_t length, const int64_t *slots) {
    int64_t block[kSortBlock];
    op_.ignore_negative ? others.Read(first, length, block)
                        : others.ReadBelow(grouped.other_count, first, length, block);
    grouped.own_others.Scatter(slots, length, block);
    number(first, length, slots);
  };
  const Indices &keys = op_.ignore_negative ? padded_keys : by_row ? rows_ : columns_;
  CountingSort(keys, grouped.own_offsets, only_offsets ? nullptr : place);
  grouped.segments = {grouped.own_offsets.Slice(0, count + 1)};
  grouped.others = grouped.own_others, grouped.numbers = grouped.own_numbers;
  return grouped;
}

}  // namespace gnn::cpu
