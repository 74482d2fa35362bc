// Sums of the weights of long rows, for a caller that draws from the same graph many times. A draw from such a row
// then costs the logarithm of its length.
#pragma once

#include <atomic>
#include <vector>

#include "kernel/cpu/engine/drawing/weights.h"

namespace gnn::cpu {

class Hub {
 public:
  Hub(const EdgeWeights &weights, int64_t first, int64_t length);

  bool Is(int64_t first, int64_t length) const { return first == first_ && length == length_; }
  int64_t available() const { return available_; }

  // Each draw takes an edge by its share of the weight that is left. Without `replace`, they come in the row's order.
  std::vector<int64_t> Draw(Random &random, const EdgeWeights &weights, int64_t count, bool replace) const;

 private:
  double Scaled(const Magnitude &weight) const;

  const int64_t first_, length_, available_, top_;
  // A binary tree over blocks of edges: node n is the sum of nodes 2n and 2n + 1.
  int64_t leaves_ = 1;
  std::vector<double> sums_;
};

// Threads share it with no lock, since a process may fork while one of them draws.
class Hubs {
 public:
  explicit Hubs(int64_t edges) : slots_(edges / kLeastLength + 1) {}
  ~Hubs();

  // Null for a short row. A long one is summed, and its weights are checked, when it is first asked for.
  const Hub *Of(const EdgeWeights &weights, int64_t first, int64_t length);

 private:
  // No two such rows start in the same slot.
  static constexpr int64_t kLeastLength = 1024;
  std::vector<std::atomic<const Hub *>> slots_;
};

}  // namespace gnn::cpu
