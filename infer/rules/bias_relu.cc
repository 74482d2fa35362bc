#include "kernel/common/ops/bias_relu.h"

#include "infer/rules/checks.h"

namespace gnn {

void BiasRelu::Infer() {
  const Checker check(caller);
  check.Float("x", x);
  check.Rank("x", x, 2, 2);
  const Shape shape{LengthOf(x, 0), LengthOf(x, 1)};
  if (bias) check.SameDType("bias", *bias, "x", x.dtype), check.HasShape("bias", *bias, {shape[1]});
  if (gate) check.SameDType("gate", *gate, "x", x.dtype), check.HasShape("gate", *gate, shape);
  check.Output(out, x.dtype, shape);
}

}  // namespace gnn
