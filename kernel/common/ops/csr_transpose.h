// Generated from op_def/csr_transpose_op.yaml by `make generate`. Do not edit.
#pragma once

#include "kernel/common/array.h"

namespace gnn {

// Sorts edges by column, stably: edge k of the transpose is edge t_perm[k] of the graph, whose row is t_indices[k].
// t_indices has indices' dtype, the others indptr's. Edges outside indptr follow the rest, in order, with t_indices 0.
struct CsrTranspose {
  Array indptr;
  Array indices;
  int64_t num_cols{};
  std::string caller = "csr_transpose";

  Array t_indptr;
  Array t_indices;
  Array t_perm;

  // Checks the arguments and sets the dtype and shape of each output.
  void Infer();
};

}  // namespace gnn
