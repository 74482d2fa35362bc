// Integers that are ordered as the numbers of any dtype are. CPU and AscendC kernels share this code.
#pragma once

#include <cstdint>

#include "kernel/common/drawing/sampling.h"

namespace gnn {

// The bits of +inf, or 0 for an integer dtype.
constexpr int64_t InfinityBits(DType dtype) {
  const WeightFormat format = FormatOf(dtype);
  return IsFloat(dtype) ? ((int64_t{1} << format.exponent_bits) - 1) << format.fraction_bits : 0;
}

// `bits` is a float's, sign-extended, and `sizes` masks all of them but the sign. Zeros are equal, and so are NaNs,
// which are above infinity.
template <class Key>
GNN_SHARED inline Key OrderKey(Key bits, Key sizes, Key infinity) {
  const Key size = bits & sizes;
  return size > infinity ? sizes : bits < 0 ? -size : size;
}

}  // namespace gnn
