#include "kernel/common/ops/masked_norm.h"

#include "infer/rules/masked_norm.h"

namespace gnn {

void MaskedNorm::Infer() {
  const Checker check(caller);
  const int64_t features = CheckNormalized(
      check, x, mask, eps,
      {{"weight", &weight}, {"bias", &bias}, {"running_mean", &running_mean}, {"running_var", &running_var}});
  check.Require(momentum == kAnyFloat || (momentum >= 0 && momentum <= 1), "momentum must be from 0 to 1, got ",
                momentum);
  check.Output(out, x.dtype, {LengthOf(x, 0), features});
  for (Array *vector : {&mean, &variance}) check.Output(*vector, x.dtype, {features});
}

}  // namespace gnn
