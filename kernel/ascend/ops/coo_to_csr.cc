#include "kernel/common/ops/coo_to_csr.h"

#include "kernel/ascend/stages/check.h"
#include "kernel/ascend/stages/index_maps.h"
#include "kernel/ascend/stages/sort.h"

namespace gnn::ascend {

void Enqueue(const CooToCsr &op, Job &job) {
  const int64_t edges = op.row.Count();
  const LanedIndex rows = Shared(IndexOf(op.row));
  if (!op.col) {
    CheckSorted(job, "index", op.row, op.num_rows);
    return OffsetsOfKeys(job, rows, 1, edges, op.num_rows, IndexOf(op.indptr));
  }
  CheckRange(job, "row", op.row, op.num_rows);
  CheckRange(job, "col", *op.col, kNoBound);
  const int64_t top = op.num_rows > 0 ? op.num_rows - 1 : 0;
  SortInto(job, {rows, 1, edges, top, {}, false}, {{}, IndexOf(op.perm)}, {IndexOf(op.indptr), op.num_rows});
  Take(job, IndexOf(*op.col), IndexOf(op.perm), edges, IndexOf(op.indices));
}

GNN_ASCEND_OP(CooToCsr);

}  // namespace gnn::ascend
