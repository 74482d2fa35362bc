#include "kernel/ascend/stages/transpose.h"

#include "kernel/ascend/stages/check.h"
#include "kernel/ascend/stages/index_maps.h"
#include "kernel/ascend/stages/sort.h"

namespace gnn::ascend {

void Transpose(Job &job, const Segments &graph, const IndexArray &indices, int64_t columns, const IndexArray &t_indptr,
               const IndexArray &t_indices, const IndexArray &t_perm) {
  const int64_t edges = graph.length;
  const IndexArray rows = job.NewShortIndex({edges});
  SegmentOfItems(job, graph, rows);
  // Edges outside indptr sort as one column past the last.
  SortInto(job, {Shared(indices), 1, edges, columns, graph, false}, {{}, t_perm}, {t_indptr, columns}, rows, t_indices);
}

Transposed TransposeOf(Job &job, const Segments &graph, const Array &indices, int64_t columns,
                       const OptionalArray &t_indptr, const OptionalArray &t_indices, const OptionalArray &t_perm,
                       bool has_sound_offsets) {
  if (t_indptr) {
    return {CheckTranspose(job, graph, indices, *t_indptr, *t_indices, *t_perm, has_sound_offsets), IndexOf(*t_indices),
            IndexOf(*t_perm)};
  }
  const IndexArray offsets = job.NewIndex({columns + 1});
  const IndexArray rows = job.NewShortIndex({graph.length}), order = job.NewShortIndex({graph.length});
  Transpose(job, graph, IndexOf(indices), columns, offsets, rows, order);
  return {{Shared(offsets), {}, 1, graph.length, columns}, rows, order};
}

}  // namespace gnn::ascend
