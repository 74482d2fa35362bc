#include "kernel/common/ops/dense_product.h"

#include "kernel/cpu/engine/dense/products.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu::GNN_ISA {

GNN_CPU_KERNEL(DenseProduct, op) {
  if (op.out.Count() == 0) return;
  const Matrix x(op.x), bias = MatrixOf(op.bias), out(op.out);
  if (op.x.Count() == 0) {
    ZeroRows(out, 0, op.out.shape[0]);
    return FinishRows({bias, op.relu}, out, op.out.shape[0], out);
  }
  int64_t ends[] = {0, op.x.shape[0]};
  const Segments all{Indices(ends, true, 2)};
  const auto as_row = [](const Array &array) { return Matrix(array, 0, array.Count(), array.Count()); };
  if (op.transpose_x) return SumOverRows(all, x, Matrix(op.weight), as_row(op.out));
  MultiplyRows(all, x, as_row(op.weight), op.transpose_weight, bias, op.relu, out);
}

}  // namespace gnn::cpu::GNN_ISA
