#include "kernel/common/ops/spspmm_grad.h"

#include "infer/rules/sparse_matrix.h"

namespace gnn {

void SpspmmGrad::Infer() {
  const Checker check(caller);
  check.Float("other", other);
  check.SameDType("grad", grad, "other", other.dtype);
  CheckSparseMatrix(check, "a", indptr_a, indices_a);
  CheckSparseMatrix(check, "b", indptr_b, indices_b);
  CheckSparseMatrix(check, "c", indptr_c, indices_c);
  check.SameDType("indices_c", indices_c, "indices_b", indices_b.dtype);
  check.HasShape("other", other, {LengthOf(of_b ? indices_a : indices_b, 0)});
  check.HasShape("indptr_c", indptr_c, {LengthOf(indptr_a, 0)});
  check.HasShape("grad", grad, {LengthOf(indices_c, 0)});
  check.Size("num_cols", num_cols);
  check.Output(out, other.dtype, {LengthOf(of_b ? indices_b : indices_a, 0)});
}

}  // namespace gnn
