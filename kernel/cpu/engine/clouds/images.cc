#include "kernel/cpu/engine/clouds/images.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "kernel/common/error.h"
#include "kernel/common/points/point_errors.h"
#include "kernel/common/system/memory.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {
namespace {

Lattice::Vector VectorAt(const Coordinates &values, int64_t row) {
  if (values.is_double)
    return {values.As<double>()[3 * row], values.As<double>()[3 * row + 1], values.As<double>()[3 * row + 2]};
  return {values.As<float>()[3 * row], values.As<float>()[3 * row + 1], values.As<float>()[3 * row + 2]};
}

double LargestOf(const Lattice::Vector &vector) {
  return std::max({std::abs(vector[0]), std::abs(vector[1]), std::abs(vector[2])});
}

Image ImageOf(int64_t atom, const Lattice::Vector &shift) {
  return {{static_cast<int32_t>(shift[0]), static_cast<int32_t>(shift[1]), static_cast<int32_t>(shift[2])},
          static_cast<int32_t>(atom)};
}

bool HasLowerShift(const Image &a, const Image &b) {
  return std::lexicographical_compare(a.shift, a.shift + 3, b.shift, b.shift + 3);
}

}  // namespace

int64_t PeriodicImages::PeriodicAxes(size_t cloud) const {
  if (!op_.pbc) return op_.periodic;
  const uint8_t *const flags = op_.pbc->As<uint8_t>() + (op_.pbc->Rank() == 2 ? 3 * clouds[cloud].number : 0);
  return op_.periodic & ((flags[0] != 0) | (flags[1] != 0) << 1 | (flags[2] != 0) << 2);
}

Lattice::Matrix PeriodicImages::CellOf(size_t cloud) const {
  Lattice::Matrix cell{};
  for (int a = 0; a < 3; ++a) {
    if (PeriodicAxes(cloud) >> a & 1)
      cell[a] = VectorAt(cells_, (op_.cell.Rank() == 3 ? 3 * clouds[cloud].number : 0) + a);
  }
  return cell;
}

size_t PeriodicImages::CloudOf(int64_t atom) const {
  return std::partition_point(clouds.begin(), clouds.end(), [&](const Cloud &c) { return c.end <= atom; }) -
         clouds.begin();
}

Lattice PeriodicImages::LatticeOf(size_t cloud) const {
  return {op_.caller,
          op_.cell.Rank() == 3 ? clouds[cloud].number : -1,
          CellOf(cloud),
          op_.cell.dtype,
          PeriodicAxes(cloud),
          RadiusOf(op_.r_bits),
          op_.k.value_or(kNoCap),
          TiesOf(cloud)};
}

void PeriodicImages::MeasureExtents() {
  for (size_t cloud = 0; cloud < clouds.size(); ++cloud) {
    double extent = 0;
    for (int64_t atom = clouds[cloud].begin; atom < clouds[cloud].end; ++atom)
      extent = std::max(extent, LargestOf(VectorAt(pos_, atom)));
    for (const Lattice::Vector &row : CellOf(cloud)) extent += LargestOf(row);
    extents_.push_back(extent);
  }
}

// Refuses a radius that is far too long before its images are listed, which would be slow.
void PeriodicImages::CheckFewestEdges() const {
  const double r = RadiusOf(op_.r_bits);
  double edges = 0;
  for (size_t i = 0; i < clouds.size(); ++i) {
    const Cloud &cloud = clouds[i];
    const Lattice lattice = LatticeOf(i);
    const Lattice::Vector origin = VectorAt(pos_, cloud.begin);
    double spread = 0;
    for (int64_t atom = cloud.begin; atom < cloud.end; ++atom) {
      const Lattice::Vector at = VectorAt(pos_, atom);
      spread = std::max(spread, 2 * std::hypot(at[0] - origin[0], at[1] - origin[1], at[2] - origin[2]));
    }
    const double each = std::max(cloud.size() * lattice.FewestWithin(r, spread), lattice.FewestWithin(r, 0)) - 1;
    edges += cloud.size() * std::clamp<double>(each, 0, op_.k.value_or(kNoCap));
  }
  const auto fewest = static_cast<int64_t>(std::min(edges, 0x1p62));
  CheckAllocation(op_.caller, "a part of the output", {fewest, 5}, SizeOf(op_.shifts.dtype));
}

// body(atom, its cloud's lattice) for every atom, on several threads.
template <class Body>
void PeriodicImages::ForEachAtom(int64_t bytes_each, const Body &body) const {
  const bool is_shared = !CloudsWithCells(op_) && extents_.empty();
  ParallelRanges(real.count(), bytes_each, [&](int64_t begin, int64_t end) {
    for (size_t cloud = CloudOf(begin); begin < end; ++cloud) {
      const Lattice lattice = LatticeOf(cloud);
      for (const int64_t stop = is_shared ? end : std::min(end, clouds[cloud].end); begin < stop; ++begin)
        body(begin, lattice);
    }
  });
}

PeriodicImages::PeriodicImages(const CellSearch &op)
    : real(op.pos.shape[0], op.batch, op.ignore_negative),
      first(real.count() + 1),
      home(real.count()),
      op_(op),
      pos_(op.caller, "pos", op.pos, real),
      cells_(op.caller, "cell", op.cell) {
  const Coordinates &pos = pos_;
  clouds = CloudsOf(op.caller, "batch", op.batch, real, CloudsWithCells(op));
  if (TieShare(op) > 0) MeasureExtents();

  first[0] = 0;
  std::atomic<double> largest{0};
  ForEachAtom(256, [&](int64_t atom, const Lattice &lattice) {
    const Lattice::Images range = lattice.ImagesOf(VectorAt(pos, atom));
    for (const double cells_away : lattice.ShiftOf(range.home)) {
      if (std::abs(cells_away) > kMostCellsAway) FailFarAtom(op.caller, real[atom], kMostCellsAway);
    }
    first[atom + 1] = range.Count();
    const double own = lattice.LargestSum(VectorAt(pos, atom), range);
    for (double seen = largest; own > seen && !largest.compare_exchange_weak(seen, own);) {
    }
  });
  blur = 32 * std::numeric_limits<double>::epsilon() * largest;
  for (int64_t atom = 0; atom < pos.points; ++atom) first[atom + 1] += first[atom];
  const int64_t total = first[pos.points];
  if (total > 64 * pos.points + (1 << 20)) CheckFewestEdges();
  // The search copies them, and needs scratch as well.
  CheckAllocation(op.caller, "a list of periodic images", {total},
                  2 * (sizeof(Image) + 3 * sizeof(double) + sizeof(int32_t)));
  if (total > kMostSearchedPoints)
    FailValue(op.caller, "r reaches ", total, " periodic images, more than the limit of ", kMostSearchedPoints);

  images = Buffer<Image>(total), positions = Buffer<double>(3 * total), atom_at_home = Buffer<int32_t>(total);
  ForEachAtom(256 * total / std::max<int64_t>(pos.points, 1), [&](int64_t atom, const Lattice &lattice) {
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
  const Lattice::Matrix cell = CellOf(CloudOf(to.atom));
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

double PeriodicImages::ReachOfTies(int32_t atom, const int32_t *nearest, int64_t count) const {
  int64_t own = first[atom];
  while (atom_at_home[own] != atom) ++own;
  const double *const centre = &positions[3 * own];
  double farthest = 0;
  for (int64_t i = 0; i < count; ++i) {
    const double *const at = &positions[3 * int64_t{nearest[i]}];
    farthest = std::max(farthest, std::hypot(at[0] - centre[0], at[1] - centre[1], at[2] - centre[2]));
  }
  return TiesOf(CloudOf(atom)).Beyond(farthest);
}

}  // namespace gnn::cpu
