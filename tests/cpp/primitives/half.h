// float16 and bfloat16 from their definition, in arithmetic that shares no bit trick with the kernels.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "kernel/common/array.h"

namespace gnn::test {

class HalfFormat {
 public:
  explicit HalfFormat(DType dtype) : fraction_(dtype == DType::kFloat16 ? 10 : 7), bias_((1 << (14 - fraction_)) - 1) {}

  int Infinity() const { return (2 * bias_ + 1) << fraction_; }

  double Decode(uint16_t bits) const {
    const int rest = bits & 0x7fff, exponent = std::max(rest >> fraction_, 1);
    double size = std::ldexp(rest - ((exponent - 1) << fraction_), exponent - bias_ - fraction_);
    if (rest >= Infinity()) size = rest == Infinity() ? INFINITY : NAN;
    return bits & 0x8000 ? -size : size;
  }

  // To the nearest, and of two to the even one.
  uint16_t Encode(double value) const {
    const int sign = std::signbit(value) ? 0x8000 : 0;
    if (!std::isfinite(value)) return sign | (std::isnan(value) ? 0x7fff : Infinity());
    const int exponent = value == 0 ? 1 : std::max(std::ilogb(value) + bias_, 1);
    const auto steps = static_cast<int>(std::rint(std::ldexp(std::abs(value), fraction_ + bias_ - exponent)));
    return sign | std::min(((exponent - 1) << fraction_) + steps, Infinity());
  }

 private:
  int fraction_, bias_;
};

}  // namespace gnn::test
