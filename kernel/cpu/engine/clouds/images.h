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

  // Whether `image` is within r of `target`, an image in the cell. `positions` are rounded, and may say otherwise
  // within `blur` of r. This measures the edge's own vector, which is exactly the opposite of its reverse's.
  bool IsInReach(int32_t target, int32_t image) const;

  double blur = 0;
  std::vector<Cloud> clouds;
  // For each atom, its first image, with the end after the last; and the image that is inside the cell.
  Buffer<int64_t> first;
  Buffer<Image> home;
  // For each image. `atom_at_home` is -1 for those outside the cell.
  Buffer<Image> images;
  Buffer<double> positions;
  Buffer<int32_t> atom_at_home;

 private:
  const PeriodicSearch &op_;
  const Coordinates pos_, cells_;
};

}  // namespace gnn::cpu
