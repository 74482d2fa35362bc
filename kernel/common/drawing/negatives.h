// How pairs that are no edge are drawn. It is integer code that CPU and AscendC kernels share, so both draw the same.
//
// The sample is the first of a list of candidates that are no edge and repeat no earlier one. Where edges and samples
// are a small part of all pairs, candidates are drawn independently. Otherwise they are all the pairs, shuffled. So
// time and memory follow the edges and the samples, and pairs are numbered only where they are few.
#pragma once

#include <cstdint>

#include "kernel/common/drawing/random.h"
#include "kernel/common/ops/negative_sampling.h"

namespace gnn {

struct NodePair {
  int64_t source, target;
};

struct NegativePlan {
  int64_t sources, targets, wanted, candidates;
  bool has_loops, is_shuffled;

  // How many targets each source may have.
  GNN_SHARED inline int64_t Width() const { return has_loops ? targets : targets - 1; }

  GNN_SHARED inline NodePair Drawn(int64_t seed, int64_t candidate) const {
    Random random(seed, candidate);
    const int64_t source = random.Below(sources);
    return Pair(source, random.Below(Width()));
  }

  GNN_SHARED inline NodePair Numbered(int64_t number) const { return Pair(number / Width(), number % Width()); }
  GNN_SHARED inline int64_t NumberOf(const NodePair &pair) const {
    return pair.source * Width() + pair.target - (!has_loops && pair.target > pair.source ? 1 : 0);
  }

  GNN_SHARED inline NodePair Pair(int64_t source, int64_t column) const {
    return {source, column + (!has_loops && column >= source ? 1 : 0)};
  }
};

// Shuffled pairs are in the order of this, then of their numbers.
GNN_SHARED inline int64_t ShuffleKey(int64_t seed, int64_t number) {
  return static_cast<int64_t>(Random(seed, number).Next() >> 1);
}

// Throws where the sample is sure not to fit in `size`, or in memory.
NegativePlan PlanNegatives(const NegativeSampling &op);

}  // namespace gnn
