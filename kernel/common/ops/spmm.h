// Generated from op_def/spmm_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/enums.h"

namespace gnn {

// out[i] = reduce over e in indptr[i]..indptr[i + 1] of weight[e] * x[indices[e]], for sum, mean, min and max.
// x is [N, F] or [N, H, F]. weight is [E], then none, one or both of x's later axes. Entries of indices outside indptr
// are never read.
// With with_arg (min and max only), arg holds each winner's e, or E, in indptr's dtype; otherwise it is empty.
//
// With transpose_to (sum and mean only) it applies the transpose of that linear map: x has a row per row of the graph,
// out has transpose_to rows, and out[c] sums weight[e] * x[i] (over row i's count, for mean) where indices[e] = c.
// That needs CsrTranspose of the graph: t_indptr, t_indices and t_perm hold it, all or none, or the kernel builds it.
// Their values are read only with transpose_to, and checked against the graph unless they are vouched for. t_perm may
// then be the weights in the transposed order: see kernel/common/transposed.h.
struct Spmm {
  Array x;
  Array indptr;
  Array indices;
  OptionalArray weight;
  OptionalArray t_indptr;
  OptionalArray t_indices;
  OptionalArray t_perm;
  std::optional<int64_t> transpose_to;
  Reduce reduce{};
  bool with_arg{};
  std::string caller = "spmm";

  Array out;
  Array arg;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
