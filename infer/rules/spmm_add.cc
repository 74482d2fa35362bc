#include "infer/rules/checks.h"
#include "kernel/common/products/spmm_of.h"

namespace gnn {

void SpmmAdd::Infer() {
  const Checker check(caller);
  Spmm product = SpmmOf(*this);
  product.Infer();
  check.Rank("x", x, 2, 2);
  check.Require(!IsExtremum(reduce), "reduce must be sum or mean");
  const Shape shape{LengthOf(product.out, 0), LengthOf(x, 1)};
  if (addend) check.SameDType("addend", *addend, "x", x.dtype), check.HasShape("addend", *addend, shape);
  if (bias) check.SameDType("bias", *bias, "x", x.dtype), check.HasShape("bias", *bias, {shape[1]});
  if (eps) {
    check.SameDType("eps", *eps, "x", x.dtype);
    check.HasShape("eps", *eps, {1});
    check.HasShape("x", x, shape);
  }
  check.Output(out, x.dtype, shape);
}

}  // namespace gnn
