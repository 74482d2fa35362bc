#pragma once

#include "kernel/ascend/host/job.h"

namespace gnn::ascend {

// Writes what CsrTranspose (kernel/common/ops/csr_transpose.h) describes, for a checked graph, to dense arrays.
void Transpose(Job &job, const Segments &graph, const IndexArray &indices, int64_t columns, const IndexArray &t_indptr,
               const IndexArray &t_indices, const IndexArray &t_perm);

// A segment for each column, and for each of their items its edge's row and position.
struct Transposed {
  Segments segments;
  IndexArray rows, order;
};

// Checks the t_ arrays if they are given, and otherwise transposes the graph into the workspace. The last argument is
// CheckTranspose's.
Transposed TransposeOf(Job &job, const Segments &graph, const Array &indices, int64_t columns,
                       const OptionalArray &t_indptr, const OptionalArray &t_indices, const OptionalArray &t_perm,
                       bool has_sound_offsets = false);

}  // namespace gnn::ascend
