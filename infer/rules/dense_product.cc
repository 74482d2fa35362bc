#include "kernel/common/ops/dense_product.h"

#include "infer/rules/checks.h"

namespace gnn {

void DenseProduct::Infer() {
  const Checker check(caller);
  check.Float("x", x);
  check.SameDType("weight", weight, "x", x.dtype);
  check.Require(!transpose_x || !(transpose_weight || bias || relu), "transpose_x goes with no other option");
  check.Rank("x", x, 2, 2);
  check.Rank("weight", weight, 2, 2);
  const int64_t depth = LengthOf(x, transpose_x ? 0 : 1), columns = LengthOf(weight, transpose_weight ? 0 : 1);
  check.HasShape("weight", weight, transpose_weight ? Shape{columns, depth} : Shape{depth, columns});
  if (bias) check.SameDType("bias", *bias, "x", x.dtype), check.HasShape("bias", *bias, {columns});
  check.Output(out, x.dtype, {LengthOf(x, transpose_x ? 1 : 0), columns});
}

}  // namespace gnn
