#include "kernel/common/ops/dropout.h"

#include "infer/rules/checks.h"

namespace gnn {

void Dropout::Infer() {
  const Checker check(caller);
  check.Float("x", x);
  check.Seed(seed);
  check.Require(p == kAnyFloat || (p >= 0 && p < 1), "dropout must be at least 0 and below 1, got ", p);
  check.Output(out, x.dtype, x.shape);
}

}  // namespace gnn
