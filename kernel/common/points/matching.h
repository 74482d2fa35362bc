// The order in which a greedy matching visits edges: by WeightRank, then by TieRank, lowest first. It is integer code
// that CPU and AscendC kernels share, so both match the same.
#pragma once

#include <cstdint>

#include "kernel/common/drawing/sampling.h"

namespace gnn {

// 0 for NaN, then rising as the weight falls. It needs no more bits than the weight has.
GNN_SHARED inline uint64_t WeightRank(const WeightFormat &format, uint64_t bits) {
  const uint64_t size = bits & (format.Sign() - 1);
  if (size > format.Infinity()) return 0;
  return bits == size ? format.Sign() - size : format.Sign() + size;
}

// It follows from the two nodes, so neither the edge's direction nor its position matters.
GNN_SHARED inline int64_t TieRank(int64_t seed, int64_t a, int64_t b) {
  const auto low = static_cast<uint64_t>(a < b ? a : b), high = static_cast<uint64_t>(a < b ? b : a);
  return static_cast<int64_t>(Random(seed, static_cast<int64_t>((low << 32) + high)).Next() >> 1);
}

}  // namespace gnn
