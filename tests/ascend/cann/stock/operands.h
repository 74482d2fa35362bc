// The checks that every stock operator's tensors get.
#pragma once

#include <optional>

#include "runtime/runtime.h"
#include "stock/tensor.h"
#include "tests/ascend/module/control.h"

namespace cann {

// The dtypes that CANN's documentation lists for each tensor argument, in order. The last set serves the rest too.
using Documented = std::vector<DTypes>;
template <class... Sets>
Documented Takes(Sets... dtypes) {
  return {dtypes...};
}
inline DTypes On950(DTypes dtypes) { return Is950() ? dtypes : 0; }

// One for each tensor argument: a list has many tensors, and an argument that was left out has none.
using Operands = std::vector<Tensors>;

inline void CheckDTypes(const Operands &operands, const Documented &documented) {
  for (size_t i = 0; i < operands.size(); ++i) {
    for (const Tensor &tensor : operands[i]) {
      Require(documented[std::min(i, documented.size() - 1)] & Only(tensor.dtype), kInvalidOperand,
              "CANN's documentation does not list " + Name(tensor.dtype) + " for tensor " + std::to_string(i));
    }
  }
}

inline void LaunchStock(aclrtStream stream, const std::string &name, const Operands &operands, const Task &compute) {
  std::string description = name;
  std::vector<Ints> shapes;
  int64_t bytes = 0;
  bool are_floats = true;
  for (const Tensors &operand : operands) {
    for (const Tensor &tensor : operand) {
      description += " " + Name(tensor.dtype);
      shapes.push_back(tensor.shape);
      bytes += tensor.Size() * Bytes(tensor.dtype);
      are_floats = are_floats && (kFloats & Only(tensor.dtype));
    }
  }
  Launch(stream, description, [=] {
    if (!model_control.skips_floats || !are_floats) compute();
    if (model_control.logs) Log(name, shapes, "\"bytes\":" + std::to_string(bytes));
  });
}

}  // namespace cann
