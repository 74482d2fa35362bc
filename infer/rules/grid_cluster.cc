#include "kernel/common/ops/grid_cluster.h"

#include "infer/rules/points.h"

namespace gnn {

void GridCluster::Infer() {
  const Checker check(caller);
  const PointsSize cloud = CheckPoints(check, "pos", pos, "", {});
  const auto check_per_axis = [&](const char *name, const Array &array) {
    check.Float(name, array);
    check.Require(!array.HasRank() || array.Rank() <= 1, name, " must be 0-D or 1-D, got shape ", array.shape);
    check.Require(!array.HasShape() || array.Count() == 1 || Fits(array.Count(), cloud.dims), name,
                  " must have one entry, or one for each of the ", cloud.dims, " axes of pos, got shape ", array.shape);
  };
  check_per_axis("size", size);
  if (start) check_per_axis("start", *start);
  if (end) check_per_axis("end", *end);
  check.Output(out, DType::kInt64, {cloud.points});
}

}  // namespace gnn
