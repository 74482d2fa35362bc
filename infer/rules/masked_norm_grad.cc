#include "kernel/common/ops/masked_norm_grad.h"

#include "infer/rules/masked_norm.h"

namespace gnn {

void MaskedNormGrad::Infer() {
  const Checker check(caller);
  const int64_t features =
      CheckNormalized(check, x, mask, eps, {{"weight", &weight}, {"mean", &mean}, {"variance", &variance}});
  check.SameDType("grad", grad, "x", x.dtype);
  check.Output(x_grad, x.dtype, check.HasShape("grad", grad, {LengthOf(x, 0), features}));
  for (Array *vector : {&weight_grad, &bias_grad, &slope}) check.Output(*vector, x.dtype, {features});
}

}  // namespace gnn
