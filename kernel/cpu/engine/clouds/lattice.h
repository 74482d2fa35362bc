// A periodic cell, and the images of its atoms that a search has to see.
#pragma once

#include <array>
#include <string>

#include "kernel/common/array.h"

namespace gnn::cpu {

// Which distances count as equal: see TieShare.
struct Ties {
  double share, extent;
  double Beyond(double distance) const { return share == 0 ? distance : distance + share * (distance + extent); }
};

class Lattice {
 public:
  using Vector = std::array<double, 3>;
  using Matrix = std::array<Vector, 3>;

  // Bit a of `periodic` says whether row a repeats. Throws if those rows are singular, or if `r` reaches too many
  // images when only the `k` nearest count, and what ties with them. `number` names the cell in an error.
  Lattice(const std::string &caller, int64_t number, const Matrix &cell, DType dtype, int64_t periodic, double r,
          int64_t k, const Ties &ties);

  // An atom's images are those at home + step, for the steps from `low` to `high` along each short vector.
  struct Images {
    Vector home, low, high;
    int64_t Count() const {
      return static_cast<int64_t>((high[0] - low[0] + 1) * (high[1] - low[1] + 1) * (high[2] - low[2] + 1));
    }
  };
  // Those that may be in reach of an atom in the cell. `home` takes the atom into the cell.
  Images ImagesOf(const Vector &pos) const;

  // How many images of an atom are sure to be within r of a place that is at most `spread` from the atom.
  double FewestWithin(double r, double spread) const;

  // From steps along the short vectors to the caller's.
  Vector ShiftOf(const Vector &steps) const { return Times(steps, to_cell_); }
  Vector Moved(const Vector &pos, const Vector &shift) const;
  // Above every partial sum that Moved rounds for these images.
  double LargestSum(const Vector &pos, const Images &images) const;
  // Whether the short vectors are the caller's.
  bool IsAsGiven() const { return is_as_given_; }

 private:
  static Vector Times(const Vector &row, const Matrix &matrix) {
    Vector out;
    for (int i = 0; i < 3; ++i) out[i] = row[0] * matrix[0][i] + row[1] * matrix[1][i] + row[2] * matrix[2][i];
    return out;
  }
  void Shorten(Matrix &basis);

  // Rows that do not repeat are 0 in these.
  Matrix cell_{}, basis_{}, reciprocal_{};
  Matrix to_cell_{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  // r, in cells.
  Vector reach_{};
  // What one step along each short vector can add to a partial sum.
  Vector stride_{};
  int64_t periodic_;
  bool is_as_given_ = true;
};

}  // namespace gnn::cpu
