#include "kernel/common/ops/coo_to_csr.h"

#include "kernel/cpu/engine/index/sort.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu {

GNN_SCALAR_KERNEL(CooToCsr, op) {
  if (!op.col) return SortedToOffsets(Indices(op.row, op.caller, "index"), Indices(op.indptr));
  const Indices columns(*op.col, op.caller, "col");
  columns.CheckNotNegative();
  const Place place_order = PlacePositions(Indices(op.perm));
  CountingSort(Indices(op.row, op.caller, "row"), Indices(op.indptr),
               [&](int64_t first, int64_t count, const int64_t *slots) {
                 int64_t block[kSortBlock];
                 columns.Read(first, count, block);
                 Indices(op.indices).Scatter(slots, count, block);
                 place_order(first, count, slots);
               });
}

}  // namespace gnn::cpu
