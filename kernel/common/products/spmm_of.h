#pragma once

#include "kernel/common/ops/spmm.h"
#include "kernel/common/ops/spmm_add.h"

namespace gnn {

// The product that `op` adds to.
inline Spmm SpmmOf(const SpmmAdd &op) {
  return {op.x,      op.indptr, op.indices, op.weight, op.t_indptr, op.t_indices, op.t_perm, op.transpose_to,
          op.reduce, false,     op.caller,  op.out,    {}};
}

}  // namespace gnn
