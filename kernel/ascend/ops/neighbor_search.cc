#include "kernel/ascend/stages/search.h"
#include "kernel/common/neighbors.h"
#include "kernel/common/points/completed.h"

namespace gnn::ascend {

void Enqueue(const PaddedSearch &op, Job &job) {
  const SearchNames names = NamesOfSearch(op.y.has_value(), op.is_nearest);
  const IndexArray x_padding = PaddingOf(op.batch_x, op.ignore_negative),
                   y_padding = PaddingOf(op.batch_y, op.ignore_negative);
  CheckFinite(job, names.x, op.x, x_padding);
  const Clouds clouds = CheckClouds(job, names.batch_x, op.batch_x, op.x.shape[0], op.ignore_negative);
  if (op.y) CheckFinite(job, names.y, *op.y, y_padding);
  const Clouds query_clouds =
      op.y ? CheckClouds(job, names.batch_y, op.batch_y, op.y->shape[0], op.ignore_negative) : clouds;

  Search search = MeasurePoints(job, op.x, x_padding, op.y, y_padding);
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

void Enqueue(const NeighborSearch &op, Job &job) { Enqueue(Completed(op), job); }

GNN_ASCEND_OP(PaddedSearch);
GNN_ASCEND_OP(NeighborSearch);

}  // namespace gnn::ascend
