// Generated from op_def/segment_matmul_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// out[rows of segment i] = x[those rows] @ weight[i], and 0 outside indptr. x is [N, K] and weight [segments, K, M].
// The other two forms are its gradients, and each other's. With transpose_weight, weight is [segments, M, K]. With
// transpose_x, weight is [N, M], and out[i] = x[rows of segment i].T @ weight[those rows].
struct SegmentMatmul {
  Array x;
  Array indptr;
  Array weight;
  bool transpose_x{};
  bool transpose_weight{};
  std::string caller = "segment_matmul";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
