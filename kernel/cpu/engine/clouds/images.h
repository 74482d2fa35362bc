// The atoms of periodic clouds, moved into their cells, with every image that may be in reach of one.
#pragma once

#include <vector>

#include "kernel/common/neighbors.h"
#include "kernel/common/ops/cell_search.h"
#include "kernel/cpu/engine/clouds/clouds.h"
#include "kernel/cpu/engine/clouds/lattice.h"

namespace gnn::cpu {

struct Image {
  int32_t shift[3];
  int32_t atom;
};

// Ordered by atom, and then by shift.
struct PeriodicImages {
  // Checks the values of the op's arguments.
  explicit PeriodicImages(const CellSearch &op);

  // Whether `image` is within r of `target`, an image in the cell. `positions` are rounded, and may say otherwise
  // within `blur` of r. This measures the edge's own vector, which is exactly the opposite of its reverse's.
  bool IsInReach(int32_t target, int32_t image) const;

  // The distance up to which an image ties with the farthest of `nearest` from `atom`.
  double ReachOfTies(int32_t atom, const int32_t *nearest, int64_t count) const;

  const RealRows real;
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
  // Here a cloud is a position in `clouds`.
  int64_t PeriodicAxes(size_t cloud) const;
  // Rows that do not repeat are 0.
  Lattice::Matrix CellOf(size_t cloud) const;
  size_t CloudOf(int64_t atom) const;
  Ties TiesOf(size_t cloud) const { return {TieShare(op_), extents_.empty() ? 0 : extents_[cloud]}; }
  Lattice LatticeOf(size_t cloud) const;
  void MeasureExtents();
  void CheckFewestEdges() const;
  template <class Body>
  void ForEachAtom(int64_t bytes_each, const Body &body) const;

  const CellSearch &op_;
  const Coordinates pos_, cells_;
  std::vector<double> extents_;
};

}  // namespace gnn::cpu
