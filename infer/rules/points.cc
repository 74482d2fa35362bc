#include "infer/rules/points.h"

namespace gnn {

PointsSize CheckPoints(const Checker &check, const char *name, const Array &points, const char *batch_name,
                       const OptionalArray &batch) {
  check.Float(name, points);
  check.Rank(name, points, 1, 2);
  PointsSize size{LengthOf(points, 0), points.HasRank() && points.Rank() == 1 ? 1 : LengthOf(points, 1)};
  if (batch) check.Index(batch_name, *batch);
  if (batch) size.points = check.HasShape(batch_name, *batch, {size.points})[0];
  return size;
}

}  // namespace gnn
