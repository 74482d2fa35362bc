// What the t_indptr, t_indices and t_perm of an op say besides CsrTranspose's results. The marks are a shape and a
// dtype, since exported graphs fix each primitive's arguments.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// t_indices of shape [1, E] vouches for the three, so that no kernel compares them with the graph. If they are wrong
// so is the result, but nothing outside an array is read.
inline bool IsVouched(const Array &t_indices) { return t_indices.Rank() == 2; }

// Spmm's t_perm may then be weight[t_perm] itself.
template <class Op>
bool HasTransposedWeight(const Op &op) {
  return op.weight && op.t_perm && op.t_indices && IsFloat(op.t_perm->dtype) &&
         (IsVouched(*op.t_indices) || !op.t_indices->HasRank());
}

}  // namespace gnn
