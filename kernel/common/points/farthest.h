// How many farthest points a cloud gives, and which comes first. It is integer code that CPU and AscendC kernels share.
#pragma once

#include <cstdint>

#include "kernel/common/drawing/random.h"

namespace gnn {

// So that a row fits 32 bits, and a cloud's size times a numerator 64.
constexpr int64_t kMostFpsPoints = INT32_MAX;
constexpr int64_t kByRatio = -1;

// The ratio is a fraction, because in floats 100.0 / 732 * 732 is above 100.
struct Quota {
  int64_t numerator, denominator;
  int64_t count;  // or kByRatio

  GNN_SHARED inline int64_t Of(int64_t points) const {
    if (count == kByRatio) return (points * numerator + denominator - 1) / denominator;
    return count < points ? count : points;
  }
};

GNN_SHARED inline int64_t RandomStart(int64_t seed, int64_t cloud, int64_t points) {
  return Random(seed, cloud).Below(points);
}

}  // namespace gnn
