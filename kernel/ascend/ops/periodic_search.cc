#include <algorithm>

#include "kernel/ascend/stages/search.h"
#include "kernel/common/neighbors.h"
#include "kernel/common/points/completed.h"

namespace gnn::ascend {

void Enqueue(const CellSearch &op, Job &job) {
  const int64_t atoms = op.pos.shape[0], cells = op.cell.Count() / 9;
  const IndexArray padding = PaddingOf(op.batch, op.ignore_negative);
  CheckFinite(job, "pos", op.pos, padding);
  CheckFinite(job, "cell", op.cell);
  const Clouds clouds = CheckClouds(job, "batch", op.batch, atoms, op.ignore_negative, CloudsWithCells(op));

  const double r = RadiusOf(op.r_bits);
  Search search = MeasurePoints(job, op.pos, padding, op.cell, {});
  SetRadius(search, r);
  search.k = op.k.value_or(kNoCap);
  search.is_by_index = search.drops_self = true;
  const auto steps = [&](int axes) { return static_cast<float>(StepsToImages(search.k, axes)); };
  search.cells = {MatrixOf(op.cell, cells, 1, 9),
                  op.cell.Rank() == 2,
                  op.periodic,
                  op.pbc ? AddressOf(*op.pbc) : 0,
                  op.pbc ? op.pbc->Count() / 3 : 0,

                  static_cast<float>(std::min<double>(r, std::numeric_limits<float>::max())),
                  static_cast<float>(FlattestCell(op.cell.dtype)),
                  {steps(1), steps(2), steps(3)},
                  job.NewIndex({3, atoms}),
                  static_cast<float>(TieShare(op)),
                  MatrixOf(op.pos)};
  search.queries = search.points = ToColumns(job, search, op.pos, clouds);

  const NeighborCounts counts = CountNeighbors(job, search);
  const int64_t length = LengthOfEdges(job, counts, op.shifts, 0);
  const Array edge_index = job.SizeResult(op.edge_index, 1, length), shifts = job.SizeResult(op.shifts, 0, length);
  WriteNeighbors(job, search, counts, length, EdgeRow(edge_index, 1), EdgeRow(edge_index, 0), IndexOf(shifts));
}

void Enqueue(const PeriodicSearch &op, Job &job) { Enqueue(Completed(op), job); }

GNN_ASCEND_OP(CellSearch);
GNN_ASCEND_OP(PeriodicSearch);

}  // namespace gnn::ascend
