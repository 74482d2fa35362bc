// Elements of any dtype, read and written one at a time by the scalar unit.
#pragma once

#include "kernel/ascend/device/scalar_floats.h"

namespace gnn::ascend {

struct NumberArray {
  uint64_t address;
  DType dtype;
  int64_t bytes;
};

inline NumberArray NumbersOf(const Array &array) { return {AddressOf(array), array.dtype, SizeOf(array.dtype)}; }

// An integer's value, or a float's bits with its sign extended.
__aicore__ inline int64_t ReadInteger(const NumberArray &array, int64_t at) {
  if (array.dtype == DType::kUInt8) return Global<uint8_t>(array.address).GetValue(at);
  if (array.bytes == 1) return Global<int8_t>(array.address).GetValue(at);
  if (array.bytes == 2) return Global<int16_t>(array.address).GetValue(at);
  if (array.bytes == 4) return Global<int32_t>(array.address).GetValue(at);
  return Global<int64_t>(array.address).GetValue(at);
}

}  // namespace gnn::ascend
