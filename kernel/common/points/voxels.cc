#include "kernel/common/points/voxels.h"

#include <cstdio>

#include "kernel/common/error.h"

namespace gnn {

void FailVoxels(const std::string &caller, VoxelFault fault, int64_t axis, double size) {
  char text[32];
  std::snprintf(text, sizeof(text), "%g", size);
  if (fault == VoxelFault::kSize) FailValue(caller, "size = ", text, " on axis ", axis, " is not above 0");
  if (fault == VoxelFault::kOrder) FailValue(caller, "end is below start on axis ", axis);
  FailValue(caller, "the voxel numbers overflow int64 at axis ", axis, ", where size = ", text);
}

}  // namespace gnn
