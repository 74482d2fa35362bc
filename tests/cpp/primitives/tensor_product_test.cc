#include "kernel/common/ops/tensor_product.h"

#include <algorithm>

#include "kernel/common/products/paths.h"
#include "tests/cpp/primitives/trial.h"

namespace gnn::test {
namespace {

// Paths that share blocks, overlap in part and leave gaps. Some have the most components that a path may.
TensorProduct RandomProduct(Trial &trial, int64_t nodes, int64_t edges) {
  const bool has_high_degrees = trial.seed % 6 == 1, is_narrow = has_high_degrees || edges > 100;
  const auto dim = [&] {
    return has_high_degrees ? trial.Pick<int64_t>({2, 9, 17, 32}) : trial.Pick<int64_t>({1, 1, 2, 3, 5});
  };
  TensorProduct op;
  int64_t x_width = 0, y_width = 0, out_width = 0, weights = 0, coefficients = 0, a = 0, i = 0, u = 0;
  for (int64_t path = 0, paths = 1 + trial.Below(is_narrow ? 3 : 6); path < paths; ++path) {
    if (path == 0 || trial.OneIn(2)) {
      a = trial.Below(x_width + 3), i = dim();
      u = is_narrow ? 1 + trial.Below(9) : trial.Pick<int64_t>({1, 8, 21, 64, 64, 70});
    }
    const int64_t b = trial.Below(y_width + 2), j = dim(), k = dim();
    const int64_t o = trial.OneIn(20) && !is_narrow ? out_width + 2100
                                                    : trial.Pick({int64_t{0}, out_width, trial.Below(out_width + 3)});
    op.paths.insert(op.paths.end(), {a, i, b, j, o, k, u});
    x_width = std::max(x_width, a + u * i), y_width = std::max(y_width, b + j),
    out_width = std::max(out_width, o + u * k);
    weights += u, coefficients += i * j * k;
  }
  const DType dtype = trial.FloatType();
  // Sums of these are exact, in any order.
  const auto whole = [&](DType type, const Shape &shape) {
    Numbers values(Product(shape, 0, shape.size()));
    for (Number &value : values) value = trial.Below(5) - 2;
    return trial.Make(type, shape, values);
  };
  op.size = 1 + trial.Below(9);
  op.x = whole(dtype, {nodes, x_width + trial.Below(3)});
  op.y = whole(dtype, {edges, y_width + trial.Below(3)});
  op.weight = whole(dtype, {edges, weights});
  op.grad = whole(dtype, {op.size, out_width});
  op.coefficients = whole(dtype == DType::kFloat64 ? dtype : DType::kFloat32, {coefficients});
  return op;
}

void Choose(TensorProduct &op, int64_t bits) {
  op.with_out = bits & 1, op.with_x_grad = bits & 2, op.with_y_grad = bits & 4, op.with_weight_grad = bits & 8;
}

std::string ErrorOf(Trial &trial, TensorProduct &op) {
  return trial.Error(op, &TensorProduct::out, &TensorProduct::x_grad, &TensorProduct::y_grad,
                     &TensorProduct::weight_grad);
}

}  // namespace

KERNEL_TEST(TensorProducts, 24) {
  const int64_t nodes = 1 + trial.Below(9), edges = trial.seed % 6 == 3   ? 400
                                                    : trial.seed % 6 == 1 ? 7
                                                                          : trial.Pick<int64_t>({0, 1, 20, 70});
  TensorProduct op = RandomProduct(trial, nodes, edges);
  op.ignore_negative = trial.OneIn(2);
  Numbers row = trial.Keys(edges, op.size), col = trial.Keys(edges, nodes);
  if (op.ignore_negative) (trial.OneIn(2) ? row : col) = trial.Padded(Numbers(edges, 0));
  op.row = trial.Make(trial.IndexType(), {edges}, row), op.col = trial.Make(trial.IndexType(), {edges}, col);
  Choose(op, trial.seed < 16 ? trial.seed : 15);
  const std::string error = ErrorOf(trial, op);
  Require(error.empty(), "good input was refused: " + error);

  const Numbers x = ValuesOf(op.x), y = ValuesOf(op.y), w = ValuesOf(op.weight), g = ValuesOf(*op.grad),
                c = ValuesOf(op.coefficients);
  Numbers out(g.size()), x_grad(x.size()), y_grad(y.size()), weight_grad(w.size());
  for (const Path &path : ReadPaths(op.paths)) {
    const int64_t terms = path.x_dim * path.y_dim * path.out_dim;
    for (int64_t e = 0; e < edges; ++e) {
      for (int64_t at = 0; at < path.channels * terms && row[e] >= 0 && col[e] >= 0; ++at) {
        const int64_t u = at / terms, i = at % terms / path.out_dim / path.y_dim, j = at / path.out_dim % path.y_dim;
        const int64_t of_x = col[e] * op.x.shape[1] + path.x_start + u * path.x_dim + i;
        const int64_t of_g = row[e] * op.grad->shape[1] + path.out_start + u * path.out_dim + at % path.out_dim;
        const int64_t of_y = e * op.y.shape[1] + path.y_start + j,
                      of_w = e * op.weight.shape[1] + path.weight_start + u;
        const Number factor = c[path.coefficient_start + at % terms];
        out[of_g] += factor * x[of_x] * y[of_y] * w[of_w];
        x_grad[of_x] += factor * g[of_g] * y[of_y] * w[of_w];
        y_grad[of_y] += factor * g[of_g] * x[of_x] * w[of_w];
        weight_grad[of_w] += factor * g[of_g] * x[of_x] * y[of_y];
      }
    }
  }
  if (op.with_out) ExpectClose("out", op.out, out);
  if (op.with_x_grad) ExpectClose("x_grad", op.x_grad, x_grad);
  if (op.with_y_grad) ExpectClose("y_grad", op.y_grad, y_grad);
  if (op.with_weight_grad) ExpectClose("weight_grad", op.weight_grad, weight_grad);
}

// Thirds do not add up exactly, so here the order of each sum shows in its bits.
KERNEL_TEST(TensorProductsOnAnyCores, 2) {
  constexpr int64_t kNodes = 5, kEdges = 300;
  TensorProduct op = RandomProduct(trial, kNodes, trial.seed == 0 ? kEdges : 20);
  const int64_t edges = op.y.shape[0];
  Numbers thirds = ValuesOf(op.coefficients);
  for (Number &value : thirds) value /= 3;
  op.coefficients = trial.Make(op.coefficients.dtype, op.coefficients.shape, thirds);
  op.row = trial.Make(DType::kInt32, {edges}, trial.Keys(edges, 1)),
  op.col = trial.Make(DType::kInt64, {edges}, trial.Keys(edges, 2));
  Choose(op, 15);
  Require(ErrorOf(trial, op).empty(), "good input was refused");
}

KERNEL_TEST(TensorProductsOfBadEdges, 4) {
  const int64_t nodes = trial.seed == 0 ? 0 : 4, edges = 6;
  TensorProduct op = RandomProduct(trial, nodes, edges);
  op.ignore_negative = trial.OneIn(2);
  op.row = trial.Make(trial.IndexType(), {edges}, Numbers(edges, 0)),
  op.col = trial.Make(trial.IndexType(), {edges}, Numbers(edges, 0));
  const bool is_of_row = trial.seed > 1;
  if (nodes > 0) trial.Corrupt(is_of_row ? op.row : op.col, is_of_row ? op.size : nodes, op.ignore_negative);
  Choose(op, trial.seed == 3 ? 0 : 15);
  ExpectText(ErrorOf(trial, op), is_of_row ? "tensor_product: row[" : "tensor_product: col[");
}

}  // namespace gnn::test
