#include "kernel/common/ops/padded_search.h"

#include <algorithm>

#include "infer/rules/neighbors.h"

namespace gnn {

void PaddedSearch::Infer() {
  const Checker check(caller);
  const SearchNames names = NamesOfSearch(y.has_value(), is_nearest);
  const PointsSize points = CheckSearched(check, names.x, x, names.batch_x, batch_x);
  const PointsSize queries = y ? CheckSearched(check, names.y, *y, names.batch_y, batch_y) : points;
  if (y) check.SameDType(names.y, *y, names.x, x.dtype);
  if (y && !Fits(points.dims, queries.dims)) {
    check.Require(false, names.y, " has ", queries.dims, " coordinates to a point, and ", names.x, " has ",
                  points.dims);
  }
  check.Require(batch_y.has_value() == (y && batch_x), "batch_x and batch_y must be given together");
  if (k) check.Size(r_bits ? "max_num_neighbors" : "k", *k);
  if (r_bits) CheckRadius(check, *r_bits);
  if (size) check.Size("size", *size);
  check.Require(k || r_bits, "it needs k or r");
  check.Require(!cosine || !r_bits, "cosine takes no r");

  const OptionalArray &batch = is_nearest ? batch_y : batch_x;
  const DType dtype = batch ? batch->dtype : DType::kInt64;
  if (is_nearest) {
    check.Require(y && k == 1 && !r_bits && !size, "is_nearest takes y and k = 1, and no r or size");
    return check.Output(out, dtype, {queries.points});
  }
  int64_t edges = AsLength(size);
  if (!size && !r_bits && !batch_x && IsKnown(points.points) && IsKnown(queries.points) && *k != kAnyValue) {
    edges = queries.points * std::min(*k, points.points - (!y && !loop));
  }
  check.Output(out, dtype, {2, edges});
}

}  // namespace gnn
