#include "kernel/cpu/engine/clouds/lattice.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernel/common/neighbors.h"
#include "kernel/common/points/point_errors.h"

namespace gnn::cpu {
namespace {

using Vector3 = Lattice::Vector;

double Dot(const Vector3 &a, const Vector3 &b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
double Length(const Vector3 &a) { return std::hypot(a[0], a[1], a[2]); }
Vector3 Over(const Vector3 &a, double divisor) { return {a[0] / divisor, a[1] / divisor, a[2] / divisor}; }
Vector3 Unit(const Vector3 &a) { return Length(a) > 0 ? Over(a, Length(a)) : a; }
Vector3 Cross(const Vector3 &a, const Vector3 &b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
Vector3 PlusTimes(const Vector3 &a, double factor, const Vector3 &b) {
  return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]};
}

// For each periodic row, the normal of the faces that it joins, as long as the sine of the angle between the others.
Vector3 NormalOf(const Lattice::Matrix &basis, int64_t periodic, int axis) {
  const int b = (axis + 1) % 3, c = (axis + 2) % 3;
  const bool has_b = periodic >> b & 1, has_c = periodic >> c & 1;
  if (has_b && has_c) return Cross(Unit(basis[b]), Unit(basis[c]));
  if (!has_b && !has_c) return Unit(basis[axis]);
  const Vector3 other = Unit(basis[has_b ? b : c]);
  return Unit(Cross(Cross(other, Unit(basis[axis])), other));
}

// Exact for the numbers of cells that are allowed, and far quicker than std::floor where SSE4 may not be assumed.
double Floor(double value) {
  const auto whole = static_cast<double>(static_cast<int64_t>(std::clamp(value, -0x1p60, 0x1p60)));
  return whole - (whole > value);
}

// body(how many, the sum of their lengths, their bits) for each choice of periodic rows.
template <class Body>
void ForEachSublattice(const Lattice::Matrix &basis, int64_t periodic, const Body &body) {
  const Vector3 lengths{Length(basis[0]), Length(basis[1]), Length(basis[2])};
  for (int64_t chosen = periodic; chosen != 0; chosen = (chosen - 1) & periodic) {
    double edges = 0;
    for (int a = 0; a < 3; ++a) edges += chosen >> a & 1 ? lengths[a] : 0;
    body(__builtin_popcountll(chosen), edges, chosen);
  }
}

}  // namespace

Lattice::Lattice(const std::string &caller, int64_t number, const Matrix &cell, DType dtype, int64_t periodic, double r,
                 int64_t k, const Ties &ties)
    : periodic_(periodic) {
  for (int a = 0; a < 3; ++a) {
    if ((periodic >> a & 1) == 0) continue;
    if (!(std::abs(Dot(Unit(cell[a]), NormalOf(cell, periodic, a))) > FlattestCell(dtype)))
      FailSingularCell(caller, number);
    cell_[a] = cell[a];
  }
  if (periodic == 0) return;
  Shorten(basis_ = cell_);

  if (k != kNoCap) {
    ForEachSublattice(basis_, periodic, [&](int axes, double edges, int64_t) {
      r = std::min(r, ties.Beyond(1.001 * StepsToImages(k, axes) * edges));
    });
  }
  double images = 1;
  for (int a = 0; a < 3; ++a) {
    if ((periodic >> a & 1) == 0) continue;
    const Vector normal = NormalOf(basis_, periodic, a);
    reciprocal_[a] = Over(normal, Dot(normal, basis_[a]));
    // The margin is for the rounding of an atom's place in the cell.
    reach_[a] = r * Length(reciprocal_[a]) * (1 + 1e-6) + 1e-6;
    for (int b = 0; b < 3; ++b) stride_[a] += std::abs(to_cell_[a][b]) * Length(cell_[b]);
    images *= 2 * reach_[a] + 1;
  }
  if (!(images <= kMostImages)) FailManyImages(caller, number, kMostImages);
}

// The same lattice from vectors that are nearly at right angles. A skewed cell would have far more images around it
// than are in reach of any one atom.
void Lattice::Shorten(Matrix &basis) {
  const auto improve = [&](int a, int b, double times_b, int c, double times_c) {
    const Vector shorter = PlusTimes(PlusTimes(basis[a], times_b, basis[b]), times_c, basis[c]);
    const Vector whole = PlusTimes(PlusTimes(to_cell_[a], times_b, to_cell_[b]), times_c, to_cell_[c]);
    if (!(Length(shorter) < 0.9 * Length(basis[a])) || Length(whole) > kMostCellsAway) return false;
    basis[a] = shorter, to_cell_[a] = whole, is_as_given_ = false;
    return true;
  };
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (int a = 0; a < 3; ++a) {
      const int b = (a + 1) % 3, c = (a + 2) % 3;
      for (const int other : {b, c}) {
        const double length = Length(basis[other]);
        if (length > 0)
          has_changed |= improve(a, other, -std::round(Dot(basis[a], Unit(basis[other])) / length), other, 0);
      }
      if (Length(basis[b]) == 0 || Length(basis[c]) == 0) continue;
      for (int signs = 0; signs < 4; ++signs) has_changed |= improve(a, b, signs & 1 ? 1 : -1, c, signs & 2 ? 1 : -1);
    }
  }
}

// The cells centred on the images within r cover the ball that is smaller by half a cell's diagonal.
double Lattice::FewestWithin(double r, double spread) const {
  constexpr double kUnitBalls[] = {2, 3.14, 4.18};
  double fewest = 0;
  ForEachSublattice(basis_, periodic_, [&](int axes, double edges, int64_t chosen) {
    const double inner = (axes == 3 ? r : r - spread) - edges / 2;
    double count = inner > 0 ? kUnitBalls[axes - 1] : 0;
    for (int a = 0; a < 3 && count > 0; ++a) {
      // Its height above the chosen vectors that come before it.
      if (chosen >> a & 1)
        count *= inner / std::abs(Dot(basis_[a], Unit(NormalOf(basis_, chosen & ((2 << a) - 1), a))));
    }
    fewest = std::max(fewest, count);
  });
  return fewest;
}

Lattice::Images Lattice::ImagesOf(const Vector &pos) const {
  Images images{};
  for (int a = 0; a < 3; ++a) {
    if (reach_[a] == 0) continue;
    const double cells = Dot(pos, reciprocal_[a]);
    images.home[a] = std::isfinite(cells) ? -Floor(cells) : 0x1p60;
    const double inside = cells + images.home[a];
    images.low[a] = -Floor(reach_[a] + inside), images.high[a] = Floor(1 + reach_[a] - inside);
  }
  return images;
}

Lattice::Vector Lattice::Moved(const Vector &pos, const Vector &shift) const {
  return PlusTimes(pos, 1, Times(shift, cell_));
}

double Lattice::LargestSum(const Vector &pos, const Images &images) const {
  double sum = 0;
  for (int a = 0; a < 3; ++a) {
    sum += (std::abs(images.home[a]) + reach_[a] + 1) * stride_[a];
    if (cell_[0][a] != 0 || cell_[1][a] != 0 || cell_[2][a] != 0) sum += std::abs(pos[a]);
  }
  return sum;
}

}  // namespace gnn::cpu
