// Generated from op_def/dropout_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// For the layers on CPU: each element of x times 0 with the chance p, and otherwise times 1 / (1 - p). Which it is
// depends on the seed and on its position alone, so the gradient is the same call and no mask is kept.
struct Dropout {
  Array x;
  Array seed;
  double p{};
  std::string caller = "dropout";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
