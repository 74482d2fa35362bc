// The checks that every stock operator's tensors get.
#pragma once

#include <optional>

#include "runtime/runtime.h"
#include "stock/tensor.h"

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

inline std::string Describe(const Operands &operands) {
  std::string text;
  for (const Tensors &operand : operands) {
    for (const Tensor &tensor : operand) text += " " + Name(tensor.dtype);
  }
  return text;
}

}  // namespace cann
