#include "kernel/common/points/completed.h"

namespace gnn {

void PeriodicSearch::Infer() {
  CellSearch op = Completed(*this);
  op.Infer();
  edge_index = op.edge_index, shifts = op.shifts;
}

}  // namespace gnn
