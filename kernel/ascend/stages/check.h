// Checks of index values, which report through the status block (status.h). They are kernels of their own, so that the
// others only have to clamp.
#pragma once

#include <string>

#include "kernel/ascend/host/job.h"

namespace gnn::ascend {

constexpr int64_t kNoBound = -1;

// Offsets along the last axis: sorted, and from 0 to `length`. `rows` says what they count: "rows of src".
Verdict CheckOffsets(Job &job, const char *name, const Array &indptr, int64_t length, const std::string &rows);

// Entries sorted along the last axis, from 0 to below `size`.
Verdict CheckSorted(Job &job, const char *name, const Array &index, int64_t size);

// Entries from 0 to below `size`, which may be kNoBound. With `within`, only those that a segment covers.
void CheckRange(Job &job, const char *name, const Array &index, int64_t size, const Segments *within = nullptr);

// Entries below `size`, of which the negative ones are padding.
void CheckPadded(Job &job, const char *name, const Array &index, int64_t size, const Segments *within = nullptr);

// Each of 0 to below its length once. Returns its inverse, which is some permutation even if the check fails.
IndexArray CheckPermutation(Job &job, const char *name, const Array &index);

// Checks the argument `indptr` of a graph, and returns its rows.
Segments CheckRows(Job &job, const Array &indptr, int64_t edges);

// Checks the arguments `indptr` and `indices` of a graph with `columns` columns, and returns its rows. The same launch
// can check the offsets of its transpose.
Segments CheckGraph(Job &job, const Array &indptr, const Array &indices, int64_t columns,
                    const OptionalArray &t_indptr = {});

// Checks that the t_ arrays are CsrTranspose of the graph, unless they are vouched for, and returns the transpose's
// rows. With `has_sound_offsets`, CheckGraph was given t_indptr.
Segments CheckTranspose(Job &job, const Segments &graph, const Array &indices, const Array &t_indptr,
                        const Array &t_indices, const Array &t_perm, bool has_sound_offsets);

}  // namespace gnn::ascend
