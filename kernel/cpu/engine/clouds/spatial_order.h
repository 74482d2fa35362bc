// The order of the leaves of a k-d tree, without the tree.
#pragma once

#include <cstdint>

namespace gnn::cpu {

inline int64_t RowOf(uint64_t entry) { return static_cast<uint32_t>(entry); }

// Fills `order` with an entry for each row of x, of which there are under 2^32, so that each aligned run of `leaf`
// times a power of two is close in space. Splits go by count, so no spread of points is slow.
void OrderInSpace(const float *x, int64_t points, int64_t dims, int64_t leaf, uint64_t *order);
void OrderInSpace(const double *x, int64_t points, int64_t dims, int64_t leaf, uint64_t *order);

}  // namespace gnn::cpu
