#include "kernel/common/drawing/walks.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace gnn {

double WalkParameter(int64_t bits) {
  double value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

WalkBias BiasOf(int64_t p_bits, int64_t q_bits) {
  const double divisors[kEdgeKinds] = {WalkParameter(p_bits), 1, WalkParameter(q_bits)};
  const double least = *std::min_element(divisors, divisors + kEdgeKinds);
  WalkBias bias{divisors[kBackEdge] == 1 && divisors[kFarEdge] == 1, {}, {}};
  for (int32_t kind = 0; kind < kEdgeKinds; ++kind) {
    // The reciprocal of a subnormal number would overflow.
    int exponent;
    const double fraction = std::frexp(divisors[kind], &exponent);
    bias.weight[kind] = MagnitudeOf(static_cast<uint64_t>(0x1p52 / fraction), -52 - exponent);
    bias.chance[kind] = static_cast<uint64_t>(least / divisors[kind] * 0x1p63);
  }
  return bias;
}

}  // namespace gnn
