// Generated from op_def/fps_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/sized_array.h"

namespace gnn {

// PaddedFps with no padding. Stored MindIR runs it.
struct Fps {
  Array x;
  OptionalArray batch;
  OptionalArray seed;
  int64_t numerator{};
  int64_t denominator{};
  std::optional<int64_t> count;
  std::optional<int64_t> size;
  std::string caller = "fps";

  SizedArray out;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
