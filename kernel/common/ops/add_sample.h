// Generated from op_def/add_sample_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// out = src1 + src2, for equal shapes and dtypes. Integers wrap.
struct AddSample {
  Array src1;
  Array src2;
  std::string caller = "add_sample";

  Array out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
