// One pass of a TensorProduct over its edges: by row for the product, or by column for its other derivatives. Features
// of nodes, y and the results that are sums are in planes (stages/planes.h).
#pragma once

#include "kernel/ascend/stages/planes.h"

namespace gnn::ascend {

// Of a group: the columns of y's planes that it may span, and the columns of its products.
constexpr int32_t kWidestGroupY = 64, kWidestGroupOut = 32 * kMostPlaneChannels;

// Paths that read one block of x, which is so fetched once for all of them. An `_at` is a column of planes.
struct PathGroup {
  RecordList paths;
  int64_t x_at, y_at, out_sum_at, x_sum_at, y_sum_at;
  int32_t x_dim, channels, y_width, out_width;
};

// A path, or some of its channels. An `_offset` counts from the group's column.
struct GroupedPath {
  int64_t weight_start, coefficient_start, grad_at;
  // Where the pass keeps its coefficients, in the order that it needs.
  int64_t ordered_at;
  int32_t y_dim, out_dim, y_offset, out_offset;
};

// The largest of any path or group.
struct PathExtremes {
  int32_t x_dim, y_dim, out_dim, pairs, y_width, out_width;
};

struct PathPass {
  bool is_by_column;
  IndexArray constants;
  RecordList groups;
  PathExtremes most;
  int64_t ordered_coefficients;
  // The edges by the pass's own end, with the padding after them, and each edge's other end.
  Segments segments;
  IndexArray order, far_ends;
  Matrix weight, coefficients, y;
  // By row, `far` is x. By column it is grad, and `own` is x, which only the edges' gradients need.
  Matrix far, own;
  // Those that are wanted: each segment's sums and, by column, the edges' gradients. Each group has its own y_sums.
  Matrix sums, y_sums, weight_grad;
};

void Enqueue(const PathPass &pass, Job &job);

}  // namespace gnn::ascend
