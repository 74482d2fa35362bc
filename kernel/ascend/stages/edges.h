// The edges of an EdgeProduct: checked, and then put in the order that its target needs.
#pragma once

#include "kernel/ascend/stages/edge_list.h"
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
  IndexArray RowOfEachPosition();

  const EdgeProduct &op_;
  Job &job_;
  const ProductSizes sizes_;
  // By position. The rows are in `list_`, or for CSR in `graph_`.
  IndexArray columns_ = {}, perm_ = {};
  EdgeList list_ = {};
  Segments graph_ = {};
  // With perm, each number's position.
  IndexArray positions_ = {};
};

}  // namespace gnn::ascend
