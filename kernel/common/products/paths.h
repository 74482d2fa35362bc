#pragma once

#include <cstdint>
#include <vector>

namespace gnn {

constexpr size_t kPathFields = 7;
// The most that I, J or K may be: enough for degree 15.
constexpr int64_t kMostComponents = 32;

// One path of a TensorProduct. A `_start` is a column of that operand, or a position in `coefficients`.
struct Path {
  int64_t x_start, x_dim, y_start, y_dim, out_start, out_dim, channels;
  int64_t weight_start, coefficient_start;
};

// `paths` has passed the shape rule.
inline std::vector<Path> ReadPaths(const std::vector<int64_t> &paths) {
  std::vector<Path> read;
  int64_t weights = 0, coefficients = 0;
  for (size_t at = 0; at + kPathFields <= paths.size(); at += kPathFields) {
    const int64_t *p = &paths[at];
    read.push_back({p[0], p[1], p[2], p[3], p[4], p[5], p[6], weights, coefficients});
    weights += p[6], coefficients += p[1] * p[3] * p[5];
  }
  return read;
}

}  // namespace gnn
