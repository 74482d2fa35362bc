#include "kernel/ascend/stages/transpose.h"

#include "kernel/ascend/stages/index_maps.h"
#include "kernel/ascend/stages/sort.h"

namespace gnn::ascend {

void Transpose(Job &job, const Segments &graph, const IndexArray &indices, int64_t columns, const IndexArray &t_indptr,
               const IndexArray &t_indices, const IndexArray &t_perm) {
  const int64_t edges = graph.length;
  // Edges outside indptr sort as one column past the last.
  const Sorted sorted = Sort(job, {Shared(indices), 1, edges, columns, graph, {}});
  OffsetsOfKeys(job, Shared(sorted.keys), 1, edges, columns, t_indptr);
  Take(job, sorted.order, {}, edges, t_perm);
  const IndexArray rows = job.NewIndex({edges});
  SegmentOfItems(job, graph, rows);
  Take(job, rows, sorted.order, edges, t_indices);
}

}  // namespace gnn::ascend
