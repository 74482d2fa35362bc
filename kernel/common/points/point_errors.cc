#include "kernel/common/points/point_errors.h"

#include "kernel/common/drawing/sampling.h"
#include "kernel/common/error.h"

namespace gnn {
namespace {

std::string CellName(int64_t cloud) { return cloud < 0 ? "cell" : "cell[" + Text(cloud) + "]"; }

}  // namespace

void FailNotFinite(const IndexEntry &entry, DType dtype) {
  Shape at(entry.shape.size());
  int64_t rest = entry.position;
  for (size_t axis = at.size(); axis-- > 0; rest /= entry.shape[axis]) at[axis] = rest % entry.shape[axis];
  const WeightFormat format = FormatOf(dtype);
  const uint64_t bits = entry.value, size = bits & (format.Sign() - 1);
  const char *value = size > format.Infinity() ? "nan" : bits == size ? "inf" : "-inf";
  FailValue(entry.caller, entry.name, at.empty() ? "" : ToString(at), " = ", value, " is not finite");
}

void FailEmptyCloud(const std::string &caller, int64_t point, int64_t cloud) {
  FailValue(caller, "x[", point, "] has no nearest point: cloud ", cloud, " has none in y");
}

void FailSingularCell(const std::string &caller, int64_t cloud) {
  FailValue(caller, CellName(cloud), " is singular: its periodic lattice vectors must be independent");
}

void FailManyImages(const std::string &caller, int64_t cloud, int64_t most) {
  FailValue(caller, "r reaches more than ", most, " images of ", CellName(cloud));
}

void FailFarAtom(const std::string &caller, int64_t point, int64_t most) {
  FailValue(caller, "pos[", point, "] lies more than ", most, " cells from the origin");
}

}  // namespace gnn
