// Powers of two to measure floats in, so that their differences and squares neither overflow nor underflow.
// Multiplying by one is exact.
#pragma once

#include "kernel/ascend/device/vector.h"

namespace gnn::ascend {

constexpr uint32_t kMantissaBits = 23;
constexpr int32_t kExponentBias = 127;

// The power of two at or below |x|, but from 2^-126 to 2^126, so that it and its inverse are normal numbers.
GNN_INLINE void UnitOf(const LocalTensor<float> &unit, const LocalTensor<float> &x, int32_t count) {
  const LocalTensor<uint32_t> bits = As<uint32_t>(unit);
  vec::ShiftLeft(bits, As<uint32_t>(x), 1u, count);
  vec::ShiftRight(bits, bits, kMantissaBits + 1, count);
  vec::Maxs(As<int32_t>(bits), As<int32_t>(bits), 1, count);
  vec::Mins(As<int32_t>(bits), As<int32_t>(bits), 2 * kExponentBias - 1, count);
  vec::ShiftLeft(bits, bits, kMantissaBits, count);
}

// By negating the exponent: the 950's Div is not exact, and takes a subnormal dividend for 0.
GNN_INLINE void InvertUnit(const LocalTensor<float> &inverse, const LocalTensor<float> &unit, int32_t count) {
  vec::Muls(As<int32_t>(inverse), As<int32_t>(unit), -1, count);
  vec::Adds(As<int32_t>(inverse), As<int32_t>(inverse), 2 * kExponentBias << kMantissaBits, count);
}

}  // namespace gnn::ascend
