// Generated from op_def/grid_cluster_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// out[i] is the int64 number of the voxel of pos[i]: on each axis, (pos - start) / size rounded towards 0, with the
// first axis counting fastest. An axis has as many voxels as reach `end`. start and end default to the extremes of
// pos. They and `size` have one entry for each axis, or one for all. The arithmetic is float32, or float64 if pos
// is.
struct GridCluster {
  Array pos;
  Array size;
  OptionalArray start;
  OptionalArray end;
  std::string caller = "grid_cluster";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
