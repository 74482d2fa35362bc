#include "kernel/common/products/sparse_product.h"

#include "kernel/common/error.h"
#include "kernel/common/system/memory.h"

namespace gnn {

void CheckProductFits(const Spspmm &op, int64_t entries, bool is_all) {
  if (op.indptr_a.dtype == DType::kInt32 && entries > std::numeric_limits<int32_t>::max()) {
    FailValue(op.caller, "indptr_a must be int64 to number the result's ", entries, is_all ? "" : " or more",
              " entries");
  }
  CheckAllocation(op.caller, is_all ? "a result" : "a part of the result", {entries},
                  SizeOf(op.out_indices.dtype) + SizeOf(op.out_values.dtype));
}

}  // namespace gnn
