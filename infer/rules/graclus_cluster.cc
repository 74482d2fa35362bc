#include "kernel/common/ops/graclus_cluster.h"

#include "infer/rules/checks.h"

namespace gnn {

void GraclusCluster::Infer() {
  const Checker check(caller);
  check.Index("row", row);
  check.Rank("row", row, 1, 1);
  check.Index("col", col);
  const Shape edges = check.HasShape("col", col, {LengthOf(row, 0)});
  check.Seed(seed);
  if (weight) check.Float("weight", *weight);
  if (weight) check.HasShape("weight", *weight, edges);
  if (num_nodes) check.Size("num_nodes", *num_nodes);
  check.Holds("row", row.dtype, AsLength(num_nodes));
  check.Output(out, row.dtype, {AsLength(num_nodes)});
}

}  // namespace gnn
