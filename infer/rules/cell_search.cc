#include "kernel/common/ops/cell_search.h"

#include "infer/rules/neighbors.h"

namespace gnn {

void CellSearch::Infer() {
  const Checker check(caller);
  check.Float("pos", pos);
  check.Rank("pos", pos, 2, 2);
  check.HasShape("pos", pos, {CheckSearched(check, "pos", pos, "batch", batch).points, 3});
  check.Float("cell", cell);
  check.Rank("cell", cell, 2, 3);
  if (cell.HasRank() && cell.Rank() == 2) check.HasShape("cell", cell, {3, 3});
  if (cell.HasRank() && cell.Rank() == 3) {
    check.HasShape("cell", cell, {cell.shape[0], 3, 3});
    check.Require(batch || Fits(cell.shape[0], 1), "cell holds ", cell.shape[0], " cells, so it needs batch");
  }
  if (pbc) {
    check.Bool("pbc", *pbc);
    check.Rank("pbc", *pbc, 1, 2);
    if (pbc->HasRank() && pbc->Rank() == 1) check.HasShape("pbc", *pbc, {3});
    if (pbc->HasRank() && pbc->Rank() == 2) {
      check.HasShape("pbc", *pbc, {cell.HasRank() && cell.Rank() == 3 ? cell.shape[0] : pbc->shape[0], 3});
      check.Require(batch || Fits(pbc->shape[0], 1), "pbc has ", pbc->shape[0], " rows, so it needs batch");
    }
  }
  CheckRadius(check, r_bits);
  check.Require(periodic >= 0 && periodic < 8, "pbc must be three flags, and constant in a graph");
  if (k) check.Size("max_num_neighbors", *k);
  if (size) check.Size("size", *size);
  const DType dtype = batch ? batch->dtype : DType::kInt64;
  check.Output(edge_index, dtype, {2, AsLength(size)});
  check.Output(shifts, dtype, {AsLength(size), 3});
}

}  // namespace gnn
