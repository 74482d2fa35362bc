#include "kernel/ascend/stages/edges.h"

#include <algorithm>

#include "kernel/ascend/stages/check.h"
#include "kernel/ascend/stages/index_maps.h"
#include "kernel/ascend/stages/sort.h"
#include "kernel/ascend/stages/transpose.h"

namespace gnn::ascend {
namespace {

void SetEnds(Terms &terms, const Lookup &row, const Lookup &column, const Lookup &number) {
  terms.ends[static_cast<int>(Side::kRow)] = row;
  terms.ends[static_cast<int>(Side::kColumn)] = column;
  terms.ends[static_cast<int>(Side::kEdge)] = number;
}

bool ReadsRows(const Terms &terms) {
  return std::any_of(std::begin(terms.operands), std::end(terms.operands), [](const TermOperand &operand) {
    return operand.matrix.bytes != 0 && operand.side == Side::kRow;
  });
}

}  // namespace

ProductEdges::ProductEdges(const EdgeProduct &op, Job &job)
    : op_(op), job_(job), sizes_(SizesOf(op)), columns_(IndexOf(op.columns)) {
  if (!op.is_csr) {
    CheckList();
    return;
  }
  graph_ = CheckRows(job, op.rows, sizes_.edges);
  if (op.perm) {
    perm_ = IndexOf(*op.perm);
    positions_ = CheckPermutation(job, "perm", *op.perm);
  }
  CheckRange(job, "indices", op.columns, sizes_.columns, &graph_);
}

void ProductEdges::CheckList() {
  rows_ = IndexOf(op_.rows);
  if (!op_.ignore_negative) {
    CheckRange(job_, "row", op_.rows, sizes_.rows);
    CheckRange(job_, "col", op_.columns, sizes_.columns);
    return;
  }
  const auto padded = [&](const char *name, const Array &end, const Array &other, int64_t count) {
    const IndexArray both = job_.NewIndex({sizes_.edges});
    SharePadding(job_, IndexOf(end), IndexOf(other), sizes_.edges, both);
    CheckPadded(job_, name, {reinterpret_cast<void *>(both.address), DType::kInt64, end.shape}, count);
    return both;
  };
  rows_ = padded("row", op_.rows, op_.columns, sizes_.rows);
  columns_ = padded("col", op_.columns, op_.rows, sizes_.columns);
}

IndexArray ProductEdges::RowOfEachPosition() {
  if (!op_.is_csr) return rows_;
  const IndexArray rows = job_.NewIndex({sizes_.edges});
  SegmentOfItems(job_, graph_, rows, /*none=*/-1);
  return rows;
}

// Padding sorts after the last segment.
Segments ProductEdges::SortList(Side side, IndexArray &order) {
  const bool by_row = side == Side::kRow, is_padded = op_.ignore_negative;
  const int64_t count = by_row ? sizes_.rows : sizes_.columns, edges = sizes_.edges;
  const int64_t top = is_padded ? count : std::max<int64_t>(count - 1, 0);
  const Sorted sorted = Sort(job_, {Shared(by_row ? rows_ : columns_), 1, edges, top, {}, is_padded});
  const IndexArray offsets = job_.NewIndex({std::min(count, INT64_MAX - 1) + 1});
  OffsetsOfKeys(job_, Shared(sorted.keys), 1, edges, count, offsets);
  order = sorted.order;
  return {Shared(offsets), {}, 1, edges, count};
}

Segments ProductEdges::GroupBy(Side side, Terms &terms) {
  if (!op_.is_csr) {
    IndexArray order;
    const Segments segments = SortList(side, order);
    SetEnds(terms, {order, rows_}, {order, columns_}, {order, {}});
    return segments;
  }
  if (side == Side::kRow) {
    SetEnds(terms, {{}, ReadsRows(terms) ? RowOfEachPosition() : IndexArray{}}, {{}, columns_}, {{}, perm_});
    return graph_;
  }
  const Transposed transposed =
      TransposeOf(job_, graph_, op_.columns, sizes_.columns, op_.t_indptr, op_.t_indices, op_.t_perm);
  SetEnds(terms, {{}, transposed.rows}, {transposed.order, columns_}, {transposed.order, perm_});
  return transposed.segments;
}

void ProductEdges::InNumberOrder(Terms &terms) {
  SetEnds(terms, {positions_, RowOfEachPosition()}, {positions_, columns_}, {});
}

Segments ProductEdges::Degrees() {
  IndexArray order;
  return op_.is_csr ? graph_ : SortList(Side::kRow, order);
}

}  // namespace gnn::ascend
