#include "kernel/common/ops/negative_sampling.h"

#include "infer/rules/checks.h"

namespace gnn {

void NegativeSampling::Infer() {
  const Checker check(caller);
  check.Index("edge_index", edge_index);
  check.Rank("edge_index", edge_index, 2, 2);
  check.Require(Fits(LengthOf(edge_index, 0), 2), "edge_index must have 2 rows, got shape ", edge_index.shape);
  check.Seed(seed);
  check.Size(num_targets ? "num_nodes[0]" : "num_nodes", num_nodes);
  if (num_targets) check.Size("num_nodes[1]", *num_targets);
  for (const int64_t nodes : {num_nodes, num_targets.value_or(0)}) check.Holds("edge_index", edge_index.dtype, nodes);
  if (num_neg_samples) check.Size("num_neg_samples", *num_neg_samples);
  if (size) check.Size("size", *size);
  check.Output(out, edge_index.dtype, {2, AsLength(size)});
}

}  // namespace gnn
