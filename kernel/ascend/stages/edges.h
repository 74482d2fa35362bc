// The edges of an EdgeProduct: checked, and then put in the order that its target needs.
#pragma once

#include "kernel/ascend/stages/product.h"

namespace gnn::ascend {

class ProductEdges {
 public:
  // Checks every index but the transpose.
  ProductEdges(const EdgeProduct &op, Job &job);

  // Each sets the `ends` of the terms. For kRow or kColumn, the items of the returned segments are the edges.
  Segments GroupBy(Side side, Terms &terms);
  // The items are the edges' numbers.
  void InNumberOrder(Terms &terms);

  // Segments whose sizes are the rows' numbers of edges.
  Segments Degrees();

 private:
  void CheckList();
  IndexArray RowOfEachPosition();
  Segments SortList(Side side, IndexArray &order);

  const EdgeProduct &op_;
  Job &job_;
  const ProductSizes sizes_;
  // By position. A list's padding is negative in both of its ends, and CSR has `graph_` for its rows.
  IndexArray rows_ = {}, columns_ = {}, perm_ = {};
  Segments graph_ = {};
  // With perm, each number's position.
  IndexArray positions_ = {};
};

}  // namespace gnn::ascend
