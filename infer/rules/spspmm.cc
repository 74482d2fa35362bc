#include "kernel/common/ops/spspmm.h"

#include "infer/rules/sparse_matrix.h"

namespace gnn {

void Spspmm::Infer() {
  const Checker check(caller);
  check.Numeric("values_a", values_a);
  check.SameDType("values_b", values_b, "values_a", values_a.dtype);
  CheckSparseMatrix(check, "a", indptr_a, indices_a);
  CheckSparseMatrix(check, "b", indptr_b, indices_b);
  check.HasShape("values_a", values_a, {LengthOf(indices_a, 0)});
  check.HasShape("values_b", values_b, {LengthOf(indices_b, 0)});
  check.Size("num_cols", num_cols);
  if (size) check.Size("size", *size);
  check.Holds("indptr_a", indptr_a.dtype, AsLength(size));
  check.Output(out_indptr, indptr_a.dtype, {LengthOf(indptr_a, 0)});
  check.Output(out_indices, indices_b.dtype, {AsLength(size)});
  check.Output(out_values, values_a.dtype, {AsLength(size)});
}

}  // namespace gnn
