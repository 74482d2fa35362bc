#include "kernel/common/points/completed.h"

namespace gnn {

void Fps::Infer() {
  PaddedFps op = Completed(*this);
  op.Infer();
  out = op.out;
}

}  // namespace gnn
