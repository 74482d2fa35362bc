#include "kernel/common/ops/neighbor_sample.h"

#include "kernel/common/drawing/subgraph.h"

namespace gnn {

void NeighborSample::Infer() {
  SelectiveSample op = AsSelective(*this);
  op.Infer();
  CopyResults(op, *this);
}

}  // namespace gnn
