// What the searches for neighbours share on every device.
#pragma once

#include <cstdint>
#include <limits>

#include "kernel/common/ops/cell_search.h"

namespace gnn {

constexpr int64_t kNoCap = std::numeric_limits<int64_t>::max();
constexpr int64_t kMostSearchedPoints = std::numeric_limits<int32_t>::max() - 64;
// Of one atom, and how many cells from the origin it may lie.
constexpr int64_t kMostImages = 1 << 24, kMostCellsAway = 1 << 22;

// What the caller knows PaddedSearch's arguments as.
struct SearchNames {
  const char *x, *y, *batch_x, *batch_y;
};

constexpr SearchNames NamesOfSearch(bool has_y, bool is_nearest) {
  if (is_nearest) return {"y", "x", "batch_y", "batch_x"};
  return {"x", "y", has_y ? "batch_x" : "batch", "batch_y"};
}

// A radius reaches an op as the bits of a float64, since a graph would round a float to 32.
int64_t BitsOfRadius(double r);
double RadiusOf(int64_t bits);

// The least square whose root is not below r * scale, so that comparing squares agrees with `sqrt(square) < r`.
double SquareOfRadius(double r, double scale);

// How many steps either way along so many periodic vectors give an atom `k` images of its own. Its nearest are no
// farther, whichever vectors are chosen.
double StepsToImages(int64_t k, int axes);

// A cell is singular if its volume is below this part of the product of its edges: what rounding could make of 0.
constexpr double FlattestCell(DType dtype) { return dtype == DType::kFloat64 ? 1e-12 : 5e-7; }

// How many clouds `cell` or `pbc` describes, unless all clouds share both.
std::optional<int64_t> CloudsWithCells(const CellSearch &op);

// With keep_ties, a distance ties with d if it is at most d + share * (d + extent). A cloud's extent is its largest
// coordinate plus the largest of each periodic vector. The share is 0 where no ties are kept.
double TieShare(const CellSearch &op);

}  // namespace gnn
