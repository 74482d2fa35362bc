#include "kernel/common/ops/pick.h"

#include <algorithm>

#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu::GNN_ISA {

GNN_CPU_KERNEL(Pick, op) {
  const float *x = op.x.As<float>();
  std::vector<int64_t> found;
  for (int64_t i = 0; i < op.x.Count(); ++i) {
    if (op.mask.As<bool>()[i] && x[i] < op.limit) found.push_back(i);
  }
  std::copy(found.begin(), found.end(), SizeResult(op.caller, op.positions, 0, found.size()).As<int64_t>());
  float *picked = SizeResult(op.caller, op.picked, 0, found.size()).As<float>();
  for (const int64_t i : found) *picked++ = x[i];
  std::copy_n(x, op.x.Count(), op.reshaped.As<float>());
}

}  // namespace gnn::cpu::GNN_ISA
