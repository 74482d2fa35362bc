#include "kernel/common/ops/coo_to_csr.h"

#include "infer/rules/graphs.h"

namespace gnn {

void CooToCsr::Infer() {
  const Checker check(caller);
  const char *name = col ? "row" : "index";
  check.Index(name, row);
  if (col) check.Index("col", *col);
  check.Rank(name, row, 1, 1);
  check.Holds(name, row.dtype, LengthOf(row, 0));
  const Shape edges = col ? check.HasShape("col", *col, {LengthOf(row, 0)}) : Shape{0};
  check.Output(indptr, row.dtype, OffsetsShape(check, col ? "num_rows" : "num_segments", num_rows));
  check.Output(indices, col ? col->dtype : row.dtype, edges);
  check.Output(perm, row.dtype, edges);
}

}  // namespace gnn
