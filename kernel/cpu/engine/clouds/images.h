// The atoms of periodic clouds, moved into their cells, with every image that may be in reach of one.
#pragma once

#include <vector>

#include "kernel/common/ops/periodic_search.h"
#include "kernel/cpu/engine/clouds/clouds.h"

namespace gnn::cpu {

struct Image {
  int32_t shift[3];
  int32_t atom;
};

// Ordered by atom, and then by shift.
struct PeriodicImages {
  // Checks the values of the op's arguments.
  explicit PeriodicImages(const PeriodicSearch &op);

  std::vector<Cloud> clouds;
  // For each atom, its first image, with the end after the last; and the image that is inside the cell.
  Buffer<int64_t> first;
  Buffer<Image> home;
  // For each image. `atom_at_home` is -1 for those outside the cell.
  Buffer<Image> images;
  Buffer<double> positions;
  Buffer<int32_t> atom_at_home;
};

}  // namespace gnn::cpu
