#include "kernel/common/ops/edge_rank.h"

#include "infer/rules/checks.h"

namespace gnn {

void EdgeRank::Infer() {
  const Checker check(caller);
  check.Index("row", row);
  check.Index("col", col);
  check.Rank("row", row, 1, 1);
  check.Holds("row", row.dtype, LengthOf(row, 0));
  check.Output(out, row.dtype, check.HasShape("col", col, {LengthOf(row, 0)}));
}

}  // namespace gnn
