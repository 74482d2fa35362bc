#include "kernel/common/ops/edge_index_to_csr.h"

#include <algorithm>

#include "infer/rules/graphs.h"

namespace gnn {

void EdgeIndexToCsr::Infer() {
  const Checker check(caller);
  check.Index("edge_index", edge_index);
  check.Require(!edge_index.HasRank() || (edge_index.Rank() == 2 && Fits(edge_index.shape[0], 2)),
                "edge_index must have shape [2, edges], got ", edge_index.shape);
  check.Size("num_nodes", num_sources);
  check.Output(indptr, edge_index.dtype, OffsetsShape(check, "num_nodes", num_targets));
  const int64_t given = LengthOf(edge_index, 1);
  const int64_t loops = add_self_loops ? std::min(AsLength(num_sources), AsLength(num_targets)) : 0;
  const int64_t edges = IsKnown(given) && IsKnown(loops) ? given + std::min(loops, kNoLimit - given) : kAnyLength;
  check.Holds("edge_index", edge_index.dtype, edges);
  check.Output(indices, edge_index.dtype, {edges});
  check.Output(perm, edge_index.dtype, {edges});
  check.Output(origin, edge_index.dtype, {with_origin ? edges : 0});
}

}  // namespace gnn
