#include "kernel/common/ops/pick.h"

#include "infer/rules/checks.h"

namespace gnn {

void Pick::Infer() {
  const Checker check(caller);
  check.Float("x", x);
  check.Rank("x", x, 1, 1);
  check.Bool("mask", mask);
  check.HasShape("mask", mask, x.shape);
  check.Require(limit == kAnyFloat || limit > 0, "limit must be above 0");
  // A mistake on purpose, for the tests: op_def says that this result is never a float.
  check.Output(positions, x.dtype == DType::kFloat32 ? DType::kInt64 : x.dtype, {kAnyLength});
  check.Output(picked, x.dtype, {kAnyLength});
  Shape lengths;
  for (const int64_t length : shape) lengths.push_back(AsLength(length));
  check.Output(reshaped, x.dtype, lengths);
  check.Require(!reshaped.HasShape() || Fits(reshaped.Count(), LengthOf(x, 0)), "x does not fill shape ", shape);
}

}  // namespace gnn
