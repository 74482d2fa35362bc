#include "kernel/ascend/stages/edges.h"

#include <algorithm>

#include "kernel/ascend/stages/check.h"
#include "kernel/ascend/stages/index_maps.h"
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
    list_ = CheckEdgeList(job, op.rows, op.columns, sizes_.rows, sizes_.columns, op.ignore_negative);
    columns_ = list_.columns;
    return;
  }
  graph_ = CheckRows(job, op.rows, sizes_.edges);
  if (op.perm) {
    perm_ = IndexOf(*op.perm);
    positions_ = CheckPermutation(job, "perm", *op.perm);
  }
  CheckRange(job, "indices", op.columns, sizes_.columns, &graph_);
}

IndexArray ProductEdges::RowOfEachPosition() {
  if (!op_.is_csr) return list_.rows;
  const IndexArray rows = job_.NewIndex({sizes_.edges});
  SegmentOfItems(job_, graph_, rows, /*none=*/-1);
  return rows;
}

Segments ProductEdges::GroupBy(Side side, Terms &terms) {
  if (!op_.is_csr) {
    IndexArray order;
    const Segments segments = SortEdgeList(job_, list_, side == Side::kRow, order);
    SetEnds(terms, {order, list_.rows}, {order, columns_}, {order, {}});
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
  return op_.is_csr ? graph_ : SortEdgeList(job_, list_, /*by_row=*/true, order);
}

}  // namespace gnn::ascend
