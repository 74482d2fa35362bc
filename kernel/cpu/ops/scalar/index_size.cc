#include "kernel/common/ops/index_size.h"

#include <limits>

#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu {

GNN_SCALAR_KERNEL(IndexSize, op) {
  const int64_t extra = op.layout == Layout::kCsr ? 0 : 1, largest = Indices(op.index).Max(-extra);
  *op.out.As<int64_t>() = largest == std::numeric_limits<int64_t>::max() ? largest : largest + extra;
}

}  // namespace gnn::cpu
