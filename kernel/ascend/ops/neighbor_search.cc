#include "kernel/common/ops/neighbor_search.h"

#include "kernel/ascend/stages/search.h"
#include "kernel/common/neighbors.h"

namespace gnn::ascend {

void Enqueue(const NeighborSearch &op, Job &job) {
  const SearchNames names = NamesOfSearch(op.y.has_value(), op.is_nearest);
  CheckFinite(job, names.x, op.x);
  const Clouds clouds = CheckClouds(job, names.batch_x, op.batch_x, op.x.shape[0]);
  if (op.y) CheckFinite(job, names.y, *op.y);
  const Clouds query_clouds = op.y ? CheckClouds(job, names.batch_y, op.batch_y, op.y->shape[0]) : clouds;

  Search search = MeasurePoints(job, op.x, op.y);
  if (op.r_bits) SetRadius(search, RadiusOf(*op.r_bits));
  search.k = op.k.value_or(kNoCap);
  search.is_on_sphere = op.cosine;
  search.is_by_index = op.r_bits.has_value();
  search.drops_self = !op.y && !op.loop;
  search.is_nearest = op.is_nearest;
  search.points = ToColumns(job, search, op.x, clouds);
  search.queries = op.y ? ToColumns(job, search, *op.y, query_clouds) : search.points;

  const NeighborCounts counts = CountNeighbors(job, search);
  const int64_t axis = op.out.Rank() - 1, length = LengthOfEdges(job, counts, op.out, axis);
  const Array out = job.SizeResult(op.out, axis, length);
  if (op.is_nearest) return WriteNeighbors(job, search, counts, length, {}, IndexOf(out), {});
  WriteNeighbors(job, search, counts, length, EdgeRow(out, op.flip), EdgeRow(out, !op.flip), {});
}

GNN_ASCEND_OP(NeighborSearch);

}  // namespace gnn::ascend
