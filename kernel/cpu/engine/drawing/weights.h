// The weights by which edges are drawn, in any float dtype.
#pragma once

#include <algorithm>
#include <string>

#include "kernel/common/drawing/sampling.h"
#include "kernel/cpu/engine/index/indices.h"

namespace gnn::cpu {

class EdgeWeights {
 public:
  EdgeWeights(const std::string &caller, const Array &array)
      : caller_(caller), array_(array), format_(FormatOf(array.dtype)), bytes_(SizeOf(array.dtype)) {}

  const std::string &caller() const { return caller_; }
  Magnitude operator[](int64_t edge) const { return format_.Decode(Bits(edge)); }

  // Also checks them.
  int64_t CountPositive(int64_t first, int64_t length) const {
    int64_t count = 0;
    for (int64_t edge = first; edge < first + length; ++edge) {
      const uint64_t bits = Bits(edge);
      if (!format_.IsValid(bits)) FailBadWeight(caller_, edge, array_.dtype, bits);
      count += !format_.IsZero(bits);
    }
    return count;
  }

  int64_t TopExponent(int64_t first, int64_t length) const {
    int64_t top = INT64_MIN;
    for (int64_t edge = first; edge < first + length; ++edge) top = std::max(top, (*this)[edge].exponent);
    return top;
  }

 private:
  uint64_t Bits(int64_t edge) const {
    if (bytes_ == 4) return array_.As<uint32_t>()[edge];
    return bytes_ == 2 ? array_.As<uint16_t>()[edge] : array_.As<uint64_t>()[edge];
  }

  const std::string &caller_;
  const Array &array_;
  const WeightFormat format_;
  const int64_t bytes_;
};

}  // namespace gnn::cpu
