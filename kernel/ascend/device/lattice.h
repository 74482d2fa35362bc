// Coordinates and periodic cells on the scalar unit.
#pragma once

#include "kernel/ascend/device/clouds.h"
#include "kernel/ascend/device/scalar_floats.h"
#include "kernel/ascend/stages/search.h"
#include "kernel/common/neighbors.h"

namespace gnn::ascend {

// An element of any float dtype. One that is not finite has been reported, and counts as 0.
GNN_INLINE float CoordinateOf(const Matrix &matrix, int64_t at) {
  const FloatArray floats{matrix.address, matrix.dtype, 0};
  const uint32_t infinity = matrix.dtype == DType::kFloat32   ? 0x7f800000
                            : matrix.dtype == DType::kFloat16 ? 0x7c00
                                                              : 0x7f80;
  return (StoredBits(floats, at) & infinity) == infinity ? 0 : ReadFinite(floats, at);
}

// The exponent of the scale, which takes the largest coordinate to 2^30.
GNN_INLINE int32_t ScaleExponent(const Extremes &extremes) {
  int64_t largest = 0;
  for (int64_t i = 0; i < extremes.count; ++i) largest = Greatest(largest, Read(extremes.bits, i));
  return static_cast<int32_t>(Least(157 - (largest >> 23), 126));
}

GNN_INLINE float ScaleOf(const Extremes &extremes) { return SameBits<float>((ScaleExponent(extremes) + 127) << 23); }

GNN_INLINE float SizeOfFloat(float value) { return value < 0 ? -value : value; }
GNN_INLINE float LargerSize(float a, float b) { return SizeOfFloat(SizeOfFloat(a) < SizeOfFloat(b) ? b : a); }

// 1 / sqrt(value) by Newton's method, or 0 for a value that is too small to have one.
GNN_INLINE float InverseRoot(float value) {
  if (value < __FLT_MIN__) return 0;
  float root = SameBits<float>(0x5f400000 - (SameBits<int32_t>(value) >> 1));
  for (int32_t step = 0; step < 4; ++step) root += root * (0.5f - 0.5f * value * root * root);
  return root;
}

struct Triple {
  float at[3];

  GNN_INLINE float Dot(const Triple &b) const { return at[0] * b.at[0] + at[1] * b.at[1] + at[2] * b.at[2]; }
  GNN_INLINE Triple Cross(const Triple &b) const {
    return {{at[1] * b.at[2] - at[2] * b.at[1], at[2] * b.at[0] - at[0] * b.at[2], at[0] * b.at[1] - at[1] * b.at[0]}};
  }
  GNN_INLINE Triple Times(float factor) const { return {{at[0] * factor, at[1] * factor, at[2] * factor}}; }
  GNN_INLINE Triple Unit() const { return Times(InverseRoot(Dot(*this))); }
  GNN_INLINE float Length() const { return Dot(Unit()); }
};

// One cloud's cell, scaled. A bad one leaves each atom its one image.
class Lattice {
 public:
  GNN_INLINE Lattice(const Cells &cells, float scale) : cells_(cells), scale_(scale) {}

  GNN_INLINE void SetCloud(const CloudFinder &finder, int64_t cloud) {
    const bool is_shared = cells_.is_shared && cells_.flag_rows <= 1 && cells_.tie_share == 0;
    if (cloud == cloud_ || (is_shared && (cloud_ >= 0 || cells_.periodic == 0))) return;
    cloud_ = cloud;
    periodic_ = cells_.periodic;
    for (int32_t a = 0; a < 3 && cells_.flag_rows > 0; ++a) {
      if (Global<uint8_t>(cells_.flags).GetValue(3 * Least(cloud, cells_.flag_rows - 1) + a) == 0)
        periodic_ &= ~(1 << a);
    }
    const int64_t cell = cells_.is_shared ? 0 : cloud;
    for (int32_t i = 0; i < 9; ++i) {
      const bool is_read = IsPeriodic(i / 3) && cell < cells_.rows.rows;
      rows_[i / 3].at[i % 3] = is_read ? CoordinateOf(cells_.rows, 9 * cell + i) * scale_ : 0.0f;
    }
    if (cells_.tie_share != 0) MeasureExtent(finder.clouds(), finder.RowsOf(cloud));
    fault = Measure();
    for (int32_t a = 0; a < 3; ++a) {
      if (fault != Fault::kNone || !IsPeriodic(a)) reciprocal_[a] = {{0, 0, 0}}, steps_[a] = 0;
    }
  }

  // The farthest that ties with a distance.
  GNN_INLINE float Beyond(float distance) const { return distance + cells_.tie_share * (distance + extent_); }

  // How many cells from the origin a place is along an axis.
  GNN_INLINE float CellsTo(const Triple &place, int32_t axis) const { return place.Dot(reciprocal_[axis]); }
  GNN_INLINE float Offset(const int32_t (&shift)[3], int64_t d) const {
    return static_cast<float>(shift[0]) * rows_[0].at[d] + static_cast<float>(shift[1]) * rows_[1].at[d] +
           static_cast<float>(shift[2]) * rows_[2].at[d];
  }

  // Images are numbered in the order of their shifts, so the middle one has none.
  GNN_INLINE int64_t images() const { return int64_t{2 * steps_[0] + 1} * (2 * steps_[1] + 1) * (2 * steps_[2] + 1); }
  GNN_INLINE void ShiftOf(int64_t image, int32_t (&shift)[3]) const {
    for (int32_t a = 2; a >= 0; image /= 2 * steps_[a--] + 1)
      shift[a] = static_cast<int32_t>(image % (2 * steps_[a] + 1)) - steps_[a];
  }

  Fault fault = Fault::kNone;

 private:
  GNN_INLINE bool IsPeriodic(int32_t axis) const { return (periodic_ >> axis & 1) != 0; }

  GNN_INLINE void MeasureExtent(const Clouds &clouds, const Range &atoms) {
    extent_ = 0;
    for (int64_t at = 3 * atoms.begin; at < 3 * atoms.end; ++at)
      extent_ = LargerSize(extent_, CoordinateOf(cells_.atoms, 3 * RowOf(clouds, at / 3) + at % 3) * scale_);
    for (const Triple &row : rows_) extent_ += LargerSize(LargerSize(row.at[0], row.at[1]), row.at[2]);
  }

  GNN_INLINE Triple NormalOf(int32_t axis) const {
    const int32_t b = (axis + 1) % 3, c = (axis + 2) % 3;
    if (IsPeriodic(b) && IsPeriodic(c)) return rows_[b].Unit().Cross(rows_[c].Unit());
    if (!IsPeriodic(b) && !IsPeriodic(c)) return rows_[axis].Unit();
    const Triple other = rows_[IsPeriodic(b) ? b : c].Unit();
    return other.Cross(rows_[axis].Unit()).Cross(other).Unit();
  }

  GNN_INLINE Fault Measure() {
    const float lengths[3] = {rows_[0].Length(), rows_[1].Length(), rows_[2].Length()};
    float r = cells_.r * scale_;
    for (int64_t chosen = periodic_; chosen != 0; chosen = (chosen - 1) & periodic_) {
      float edges = 0;
      int32_t axes = 0;
      for (int32_t a = 0; a < 3; ++a) {
        if ((chosen >> a & 1) != 0) edges += lengths[a], ++axes;
      }
      const float enough = Beyond(1.001f * cells_.steps[axes - 1] * edges);
      r = r < enough ? r : enough;
    }
    float reach[3] = {0, 0, 0};
    for (int32_t a = 0; a < 3; ++a) {
      if (!IsPeriodic(a)) continue;
      const Triple normal = NormalOf(a);
      if (!(SizeOfFloat(normal.Dot(rows_[a].Unit())) > cells_.flattest)) return Fault::kSingularCell;
      const float height = normal.Unit().Dot(rows_[a]);
      reciprocal_[a] = normal.Unit().Times(1 / height);
      reach[a] = r / SizeOfFloat(height);
    }
    if (!((2 * reach[0] + 1) * (2 * reach[1] + 1) * (2 * reach[2] + 1) <= float{kMostImages}))
      return Fault::kManyImages;
    // Two atoms in the cell are up to one cell apart.
    for (int32_t a = 0; a < 3; ++a) steps_[a] = IsPeriodic(a) ? static_cast<int32_t>(1.01f * reach[a] + 1.01f) : 0;
    return Fault::kNone;
  }

  const Cells &cells_;
  const float scale_;
  int64_t cloud_ = -1, periodic_ = 0;
  float extent_ = 0;
  Triple rows_[3] = {}, reciprocal_[3] = {};
  int32_t steps_[3] = {};
};

}  // namespace gnn::ascend
