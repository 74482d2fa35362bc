// Generated from op_def/spspmm_grad_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// The gradient of Spspmm for values_a or, with of_b, for values_b. `other` is the other matrix's values, and
// (indptr_c, indices_c, grad) is Spspmm's result with the gradient in place of its values. An entry outside its
// matrix's offsets gets 0.
struct SpspmmGrad {
  Array indptr_a;
  Array indices_a;
  Array indptr_b;
  Array indices_b;
  Array other;
  Array indptr_c;
  Array indices_c;
  Array grad;
  int64_t num_cols{};
  bool of_b{};
  std::string caller = "spspmm_grad";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
