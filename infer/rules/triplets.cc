#include "kernel/common/ops/triplets.h"

#include "infer/rules/checks.h"

namespace gnn {

void Triplets::Infer() {
  const Checker check(caller);
  check.Index("edge_index", edge_index);
  check.Rank("edge_index", edge_index, 2, 2);
  check.Require(Fits(LengthOf(edge_index, 0), 2), "edge_index must have 2 rows, got shape ", edge_index.shape);
  check.Holds("edge_index", edge_index.dtype, LengthOf(edge_index, 1));
  check.Size("num_nodes", num_nodes);
  check.Require(num_nodes < kNoLimit, "num_nodes = ", num_nodes, " is too large");
  if (size) check.Size("size", *size);
  check.Output(out, edge_index.dtype, {2, AsLength(size)});
}

}  // namespace gnn
