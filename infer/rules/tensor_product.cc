#include "kernel/common/ops/tensor_product.h"

#include <algorithm>

#include "infer/rules/checks.h"
#include "kernel/common/products/paths.h"

namespace gnn {
namespace {

// No array is this wide, and sums of such widths do not overflow.
constexpr int64_t kMostColumns = int64_t{1} << 40;

struct Widths {
  int64_t weight = 0, out = 0, coefficients = 0;
};

Widths CheckPaths(const TensorProduct &op, const Checker &check) {
  const auto count = static_cast<int64_t>(op.paths.size() / kPathFields);
  check.Require(count > 0 && op.paths.size() % kPathFields == 0,
                "paths must hold at least one (a, I, b, J, o, K, U), got ", op.paths);
  check.Require(std::count(op.paths.begin(), op.paths.end(), kAnyValue) == 0, "paths must be a constant in a graph");
  Widths widths;
  for (int64_t number = 0; number < count; ++number) {
    const int64_t *const fields = &op.paths[number * kPathFields];
    const auto require = [&](bool condition, const auto &...parts) {
      if (!condition) FailValue(op.caller, "paths[", number, "] = ", Shape(fields, fields + kPathFields), parts...);
    };
    const auto require_within = [&](const char *name, const Array &array, int64_t end) {
      const int64_t width = LengthOf(array, 1);
      require(!IsKnown(width) || end <= width, " needs ", end, " columns of ", name, ", which has ", width);
    };
    const int64_t a = fields[0], i = fields[1], b = fields[2], j = fields[3], o = fields[4], k = fields[5];
    const int64_t channels = fields[6];
    require(std::min({a, b, o}) >= 0, " starts at a negative column");
    require(std::min({i, j, k}) >= 1 && std::max({i, j, k}) <= kMostComponents, " must have I, J and K from 1 to ",
            kMostComponents);
    require(channels >= 1, " must have at least one channel");
    require(std::max({a, b, o, channels, widths.weight}) <= kMostColumns, " is too large");
    widths.weight += channels, widths.coefficients += i * j * k;
    widths.out = std::max(widths.out, o + channels * k);
    require_within("x", op.x, a + channels * i);
    require_within("y", op.y, b + j);
    require_within("weight", op.weight, widths.weight);
    const int64_t given = LengthOf(op.coefficients, 0);
    require(!IsKnown(given) || widths.coefficients <= given, " needs ", widths.coefficients,
            " coefficients with the paths before it, but there are ", given);
  }
  return widths;
}

}  // namespace

void TensorProduct::Infer() {
  const Checker check(caller);
  check.Float("x", x);
  check.SameDType("y", y, "x", x.dtype);
  check.SameDType("weight", weight, "x", x.dtype);
  if (grad) check.SameDType("grad", *grad, "x", x.dtype);
  check.Index("row", row);
  check.Index("col", col);
  check.SameDType("coefficients", coefficients, "the sums", x.dtype == DType::kFloat64 ? x.dtype : DType::kFloat32);
  check.Rank("x", x, 2, 2);
  check.Rank("y", y, 2, 2);
  check.Rank("weight", weight, 2, 2);
  check.Rank("row", row, 1, 1);
  check.Rank("coefficients", coefficients, 1, 1);
  check.Size("dim_size", size);
  check.Require(grad || !(with_x_grad || with_y_grad || with_weight_grad), "a gradient needs grad");

  const Widths widths = CheckPaths(*this, check);
  int64_t edges = check.HasShape("col", col, {LengthOf(row, 0)})[0];
  edges = check.HasShape("y", y, {edges, LengthOf(y, 1)})[0];
  edges = check.HasShape("weight", weight, {edges, widths.weight})[0];
  check.HasShape("coefficients", coefficients, {widths.coefficients});
  Shape result{AsLength(size), widths.out};
  if (grad) result = check.HasShape("grad", *grad, result);

  const Shape absent{0};
  check.Output(out, x.dtype, with_out ? result : absent);
  check.Output(x_grad, x.dtype, with_x_grad ? Shape{LengthOf(x, 0), LengthOf(x, 1)} : absent);
  check.Output(y_grad, x.dtype, with_y_grad ? Shape{edges, LengthOf(y, 1)} : absent);
  check.Output(weight_grad, x.dtype, with_weight_grad ? Shape{edges, widths.weight} : absent);
}

}  // namespace gnn
