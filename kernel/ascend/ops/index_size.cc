#include "kernel/common/ops/index_size.h"

#include "kernel/ascend/stages/index_maps.h"

namespace gnn::ascend {

void Enqueue(const IndexSize &op, Job &job) {
  Largest(job, IndexOf(op.index), op.index.Count(), op.layout == Layout::kCsr ? 0 : 1, IndexOf(op.out));
}

GNN_ASCEND_OP(IndexSize);

}  // namespace gnn::ascend
