#include "kernel/common/neighbors.h"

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

}  // namespace gnn
