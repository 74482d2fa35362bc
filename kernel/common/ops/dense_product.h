// Generated from op_def/dense_product_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// The layers' linear maps on CPU: out = x @ weight + bias, then with `relu` 0 for what is negative. x is [N, K], weight
// [K, M] and bias [M]. With transpose_weight, weight is [M, K]. With transpose_x, which takes no bias and no relu,
// weight is [N, M] and out = x.T @ weight.
struct DenseProduct {
  Array x;
  Array weight;
  OptionalArray bias;
  bool transpose_x{};
  bool transpose_weight{};
  bool relu{};
  std::string caller = "dense_product";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
