#include "kernel/cpu/engine/clouds/images.h"

#include <algorithm>
#include <cmath>

#include "kernel/common/error.h"
#include "kernel/common/neighbors.h"
#include "kernel/common/points/point_errors.h"
#include "kernel/common/system/memory.h"
#include "kernel/cpu/engine/clouds/lattice.h"
#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {
namespace {

Lattice::Vector VectorAt(const Coordinates &values, int64_t row) {
  if (values.is_double)
    return {values.As<double>()[3 * row], values.As<double>()[3 * row + 1], values.As<double>()[3 * row + 2]};
  return {values.As<float>()[3 * row], values.As<float>()[3 * row + 1], values.As<float>()[3 * row + 2]};
}

Lattice LatticeOf(const PeriodicSearch &op, const Coordinates &cells, const Cloud &cloud) {
  const int64_t number = op.cell.Rank() == 3 ? cloud.number : -1, row = 3 * std::max<int64_t>(number, 0);
  const Lattice::Matrix cell{VectorAt(cells, row), VectorAt(cells, row + 1), VectorAt(cells, row + 2)};
  return {op.caller, number, cell, op.cell.dtype, op.periodic, RadiusOf(op.r_bits), op.k.value_or(kNoCap)};
}

// Refuses a radius that is far too long before its images are listed, which would be slow.
void CheckFewestEdges(const PeriodicSearch &op, const Coordinates &cells, const std::vector<Cloud> &clouds) {
  double edges = 0;
  for (const Cloud &cloud : clouds) {
    const double each = cloud.size() * LatticeOf(op, cells, cloud).FewestInReach() - 1;
    edges += cloud.size() * std::clamp<double>(each, 0, op.k.value_or(kNoCap));
  }
  const auto fewest = static_cast<int64_t>(std::min(edges, 0x1p62));
  CheckAllocation(op.caller, "a part of the output", {fewest, 5}, SizeOf(op.shifts.dtype));
}

// body(atom, its cloud's lattice) for every atom, on several threads.
template <class Body>
void ForEachAtom(const PeriodicSearch &op, const Coordinates &cells, const std::vector<Cloud> &clouds,
                 int64_t bytes_each, const Body &body) {
  ParallelRanges(op.pos.shape[0], bytes_each, [&](int64_t begin, int64_t end) {
    auto cloud = std::partition_point(clouds.begin(), clouds.end(), [&](const Cloud &c) { return c.end <= begin; });
    for (; begin < end; ++cloud) {
      const Lattice lattice = LatticeOf(op, cells, *cloud);
      for (const int64_t stop = op.cell.Rank() == 3 ? std::min(end, cloud->end) : end; begin < stop; ++begin)
        body(begin, lattice);
    }
  });
}

Image ImageOf(int64_t atom, const Lattice::Vector &shift) {
  return {{static_cast<int32_t>(shift[0]), static_cast<int32_t>(shift[1]), static_cast<int32_t>(shift[2])},
          static_cast<int32_t>(atom)};
}

bool HasLowerShift(const Image &a, const Image &b) {
  return std::lexicographical_compare(a.shift, a.shift + 3, b.shift, b.shift + 3);
}

}  // namespace

PeriodicImages::PeriodicImages(const PeriodicSearch &op) : first(op.pos.shape[0] + 1), home(op.pos.shape[0]) {
  const Coordinates pos(op.caller, "pos", op.pos), cells(op.caller, "cell", op.cell);
  if (op.batch && op.cell.Rank() == 3) Indices(*op.batch, op.caller, "batch").CheckSortedBelow(op.cell.shape[0]);
  clouds = CloudsOf(op.caller, "batch", op.batch, pos.points);

  first[0] = 0;
  ForEachAtom(op, cells, clouds, 256, [&](int64_t atom, const Lattice &lattice) {
    const Lattice::Images range = lattice.ImagesOf(VectorAt(pos, atom));
    for (const double cells_away : lattice.ShiftOf(range.home)) {
      if (std::abs(cells_away) > kMostCellsAway) FailFarAtom(op.caller, atom, kMostCellsAway);
    }
    first[atom + 1] = range.Count();
  });
  for (int64_t atom = 0; atom < pos.points; ++atom) first[atom + 1] += first[atom];
  const int64_t total = first[pos.points];
  if (total > 64 * pos.points + (1 << 20)) CheckFewestEdges(op, cells, clouds);
  // The search copies them, and needs scratch as well.
  CheckAllocation(op.caller, "a list of periodic images", {total},
                  2 * (sizeof(Image) + 3 * sizeof(double) + sizeof(int32_t)));
  if (total > kMostSearchedPoints)
    FailValue(op.caller, "r reaches ", total, " periodic images, more than the limit of ", kMostSearchedPoints);

  images = Buffer<Image>(total), positions = Buffer<double>(3 * total), atom_at_home = Buffer<int32_t>(total);
  ForEachAtom(
      op, cells, clouds, 256 * total / std::max<int64_t>(pos.points, 1), [&](int64_t atom, const Lattice &lattice) {
        const Lattice::Vector at = VectorAt(pos, atom);
        const auto [to_home, low, high] = lattice.ImagesOf(at);
        Image *next = &images[first[atom]];
        for (double a = low[0]; a <= high[0]; ++a) {
          for (double b = low[1]; b <= high[1]; ++b) {
            for (double c = low[2]; c <= high[2]; ++c) {
              *next++ = ImageOf(atom, lattice.ShiftOf({to_home[0] + a, to_home[1] + b, to_home[2] + c}));
            }
          }
        }
        if (!lattice.IsAsGiven()) std::sort(&images[first[atom]], next, HasLowerShift);
        const Lattice::Vector home_shift = lattice.ShiftOf(to_home);
        for (int64_t i = first[atom]; i < first[atom + 1]; ++i) {
          const Lattice::Vector shift{1.0 * images[i].shift[0], 1.0 * images[i].shift[1], 1.0 * images[i].shift[2]};
          std::copy_n(lattice.Moved(at, shift).data(), 3, &positions[3 * i]);
          atom_at_home[i] = shift == home_shift ? images[i].atom : -1;
          if (shift == home_shift) home[atom] = images[i];
        }
      });
}

}  // namespace gnn::cpu
