#include "kernel/common/neighbors.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace gnn {

int64_t BitsOfRadius(double r) {
  int64_t bits = 0;
  if (r != 0) std::memcpy(&bits, &r, sizeof(bits));
  return bits;
}

double RadiusOf(int64_t bits) {
  double r;
  std::memcpy(&r, &bits, sizeof(r));
  return r;
}

double SquareOfRadius(double r, double scale) {
  const double root = r * scale;
  double square = root * root;
  if (r == 0 || std::isinf(square)) return square;
  while (square > 0 && std::sqrt(std::nextafter(square, 0)) >= root) square = std::nextafter(square, 0);
  // Even where the square underflows, a point is within r of itself.
  while (square == 0 || std::sqrt(square) < root) square = std::nextafter(square, HUGE_VAL);
  return square;
}

double StepsToImages(int64_t k, int axes) { return std::ceil((std::pow(k + 1.0, 1.0 / axes) - 1) / 2); }

std::optional<int64_t> CloudsWithCells(const CellSearch &op) {
  if (op.cell.Rank() == 3) return op.cell.shape[0];
  if (op.pbc && op.pbc->Rank() == 2) return op.pbc->shape[0];
  return {};
}

double TieShare(const CellSearch &op) {
  // 16-bit positions were rounded once. Wider ones also carry the errors of the arithmetic that made them, and ours.
  const auto share = [](DType dtype) {
    if (SizeOf(dtype) == 2) return dtype == DType::kFloat16 ? 0x1p-9 : 0x1p-6;
    return dtype == DType::kFloat32 ? 0x1p-20 : 0x1p-46;
  };
  return op.keep_ties && op.k > 0 ? std::max(share(op.pos.dtype), share(op.cell.dtype)) : 0;
}

}  // namespace gnn
