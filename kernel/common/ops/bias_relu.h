// Generated from op_def/bias_relu_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// For the layers on CPU: out = x + bias, then with `relu` 0 for what is negative. x is [N, M] and bias [M]. `gate` has
// the shape of x, and out is 0 wherever it is not positive, which is the gradient of a ReLU.
struct BiasRelu {
  Array x;
  OptionalArray bias;
  OptionalArray gate;
  bool relu{};
  std::string caller = "bias_relu";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
