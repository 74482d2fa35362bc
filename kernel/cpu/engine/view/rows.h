#pragma once

#include <cstdint>

#include "kernel/cpu/simd/unroll.h"

namespace gnn::cpu {

// How many entries follow a list of picked rows, for prefetching only. They may hold any value.
constexpr int64_t kLookAhead = 128;

// `count` rows: picks[0], picks[1], ... or, when picks is null, first, first + 1, ...
struct Rows {
  int64_t first = 0, count = 0;
  const int64_t *picks = nullptr;

  GNN_INLINE int64_t operator[](int64_t i) const { return picks ? picks[i] : first + i; }
};

}  // namespace gnn::cpu
