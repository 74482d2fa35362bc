// The shape checks of the primitives that take a graph as (indptr, indices).
#pragma once

#include "infer/rules/checks.h"
#include "kernel/common/transposed.h"

namespace gnn {

// kAnyLength while open.
struct GraphSize {
  int64_t rows, edges;
};

GraphSize CheckGraph(const Checker &check, const Array &indptr, const Array &indices);

// The optional CsrTranspose outputs that `op` carries for a graph of `columns` columns.
template <class Op>
void CheckTransposed(const Checker &check, const Op &op, const Array &indices, int64_t columns, bool has_perm = true) {
  if (!op.t_indptr && !op.t_indices && !op.t_perm) return;
  check.Require(op.t_indptr && op.t_indices && op.t_perm, "transposed must be the three results of csr_transpose");
  check.Index("transposed[0]", *op.t_indptr);
  check.Index("transposed[1]", *op.t_indices);
  check.HasShape("transposed[0]", *op.t_indptr, {IsKnown(columns) && columns < kNoLimit ? columns + 1 : kAnyLength});
  const int64_t edges = LengthOf(indices, 0);
  check.HasShape("transposed[1]", *op.t_indices, IsVouched(*op.t_indices) ? Shape{1, edges} : Shape{edges});
  if (!has_perm) return;
  check.Index("transposed[2]", *op.t_perm);
  check.HasShape("transposed[2]", *op.t_perm, {edges});
}

// The shape of the offsets of `count` rows.
Shape OffsetsShape(const Checker &check, const char *name, int64_t count);

}  // namespace gnn
