#include "kernel/common/ops/coo_to_csr.h"

#include "kernel/ascend/stages/check.h"
#include "kernel/ascend/stages/index_maps.h"
#include "kernel/ascend/stages/sort.h"

namespace gnn::ascend {

void Enqueue(const CooToCsr &op, Job &job) {
  const int64_t edges = op.row.Count();
  IndexArray rows = IndexOf(op.row);
  if (op.col) {
    CheckRange(job, "row", op.row, op.num_rows);
    CheckRange(job, "col", *op.col, kNoBound);
    const Sorted sorted{job.NewShortIndex({edges}), IndexOf(op.perm)};
    SortInto(job, {Shared(rows), 1, edges, op.num_rows > 0 ? op.num_rows - 1 : 0, {}, false}, sorted);
    Take(job, IndexOf(*op.col), sorted.order, edges, IndexOf(op.indices));
    rows = sorted.keys;
  } else {
    CheckSorted(job, "index", op.row, op.num_rows);
  }
  OffsetsOfKeys(job, Shared(rows), 1, edges, op.num_rows, IndexOf(op.indptr));
}

GNN_ASCEND_OP(CooToCsr);

}  // namespace gnn::ascend
