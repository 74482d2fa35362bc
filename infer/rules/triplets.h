// What both primitives of `triplets` check.
#pragma once

#include "infer/rules/checks.h"

namespace gnn {

template <class Op>
void InferTriplets(Op &op) {
  const Checker check(op.caller);
  const Array &edge_index = op.edge_index;
  check.Index("edge_index", edge_index);
  check.Rank("edge_index", edge_index, 2, 2);
  check.Require(Fits(LengthOf(edge_index, 0), 2), "edge_index must have 2 rows, got shape ", edge_index.shape);
  check.Holds("edge_index", edge_index.dtype, LengthOf(edge_index, 1));
  check.Size("num_nodes", op.num_nodes);
  check.Require(op.num_nodes < kNoLimit, "num_nodes = ", op.num_nodes, " is too large");
  if (op.size) check.Size("size", *op.size);
  check.Output(op.out, edge_index.dtype, {2, AsLength(op.size)});
}

}  // namespace gnn
