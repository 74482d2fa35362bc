#pragma once

#include "kernel/ascend/host/job.h"

namespace gnn::ascend {

// Writes what CsrTranspose (kernel/common/ops/csr_transpose.h) describes, for a checked graph, to dense arrays.
void Transpose(Job &job, const Segments &graph, const IndexArray &indices, int64_t columns, const IndexArray &t_indptr,
               const IndexArray &t_indices, const IndexArray &t_perm);

}  // namespace gnn::ascend
