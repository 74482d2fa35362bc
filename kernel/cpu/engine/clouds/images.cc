#include "kernel/cpu/engine/clouds/images.h"

#include <algorithm>
#include <atomic>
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

// Rows that do not repeat are 0.
Lattice::Matrix CellOf(const PeriodicSearch &op, const Coordinates &cells, int64_t cloud) {
  Lattice::Matrix cell{};
  for (int a = 0; a < 3; ++a) {
    if (op.periodic >> a & 1) cell[a] = VectorAt(cells, (op.cell.Rank() == 3 ? 3 * cloud : 0) + a);
  }
  return cell;
}

Lattice LatticeOf(const PeriodicSearch &op, const Coordinates &cells, const Cloud &cloud) {
  const int64_t number = op.cell.Rank() == 3 ? cloud.number : -1;
  return {op.caller,
          number,
          CellOf(op, cells, number),
          op.cell.dtype,
          op.periodic,
          RadiusOf(op.r_bits),
          op.k.value_or(kNoCap)};
}

// Refuses a radius that is far too long before its images are listed, which would be slow.
void CheckFewestEdges(const PeriodicSearch &op, const Coordinates &pos, const Coordinates &cells,
                      const std::vector<Cloud> &clouds) {
  const double r = RadiusOf(op.r_bits);
  double edges = 0;
  for (const Cloud &cloud : clouds) {
    const Lattice lattice = LatticeOf(op, cells, cloud);
    const Lattice::Vector origin = VectorAt(pos, cloud.begin);
    double spread = 0;
    for (int64_t atom = cloud.begin; atom < cloud.end; ++atom) {
      const Lattice::Vector at = VectorAt(pos, atom);
      spread = std::max(spread, 2 * std::hypot(at[0] - origin[0], at[1] - origin[1], at[2] - origin[2]));
    }
    const double each = std::max(cloud.size() * lattice.FewestWithin(r, spread), lattice.FewestWithin(r, 0)) - 1;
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

PeriodicImages::PeriodicImages(const PeriodicSearch &op)
    : first(op.pos.shape[0] + 1),
      home(op.pos.shape[0]),
      op_(op),
      pos_(op.caller, "pos", op.pos),
      cells_(op.caller, "cell", op.cell) {
  const Coordinates &pos = pos_, &cells = cells_;
  if (op.batch && op.cell.Rank() == 3) Indices(*op.batch, op.caller, "batch").CheckSortedBelow(op.cell.shape[0]);
  clouds = CloudsOf(op.caller, "batch", op.batch, pos.points);

  first[0] = 0;
  std::atomic<double> largest{0};
  ForEachAtom(op, cells, clouds, 256, [&](int64_t atom, const Lattice &lattice) {
    const Lattice::Images range = lattice.ImagesOf(VectorAt(pos, atom));
    for (const double cells_away : lattice.ShiftOf(range.home)) {
      if (std::abs(cells_away) > kMostCellsAway) FailFarAtom(op.caller, atom, kMostCellsAway);
    }
    first[atom + 1] = range.Count();
    const double own = lattice.LargestSum(VectorAt(pos, atom), range);
    for (double seen = largest; own > seen && !largest.compare_exchange_weak(seen, own);) {
    }
  });
  blur = 32 * std::numeric_limits<double>::epsilon() * largest;
  for (int64_t atom = 0; atom < pos.points; ++atom) first[atom + 1] += first[atom];
  const int64_t total = first[pos.points];
  if (total > 64 * pos.points + (1 << 20)) CheckFewestEdges(op, pos, cells, clouds);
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

bool PeriodicImages::IsInReach(int32_t target, int32_t image) const {
  const Image &from = images[image], &to = images[target];
  const Lattice::Matrix cell = CellOf(op_, cells_, op_.batch ? Indices(*op_.batch)[to.atom] : 0);
  const Lattice::Vector source = VectorAt(pos_, from.atom), centre = VectorAt(pos_, to.atom);
  const double r = RadiusOf(op_.r_bits), scale = std::ldexp(1, -std::clamp(std::ilogb(r), -1000, 1000));
  double squares = 0;
  for (int d = 0; d < 3; ++d) {
    double offset = 0;
    for (int a = 0; a < 3; ++a) offset += (from.shift[a] - to.shift[a]) * cell[a][d];
    const double along = (source[d] - centre[d] + offset) * scale;
    squares += along * along;
  }
  return std::sqrt(squares) < r * scale;
}

}  // namespace gnn::cpu
