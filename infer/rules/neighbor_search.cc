#include "kernel/common/points/completed.h"

namespace gnn {

void NeighborSearch::Infer() {
  PaddedSearch op = Completed(*this);
  op.Infer();
  out = op.out;
}

}  // namespace gnn
