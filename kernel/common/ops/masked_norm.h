// Generated from op_def/masked_norm_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// Batch normalisation of the rows of x, [N, F] in float32 or float64, where `mask` is true. The others are not read,
// and give 0. In training it uses the batch's statistics, and `mean` and `variance` are the running ones moved towards
// those, if there are two rows. Otherwise it uses the running ones, and returns them. They carry no gradient.
struct MaskedNorm {
  Array x;
  OptionalArray mask;
  Array weight;
  Array bias;
  Array running_mean;
  Array running_var;
  double eps{};
  double momentum{};
  bool is_training{};
  std::string caller = "masked_norm";

  Array out;
  Array mean;
  Array variance;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
