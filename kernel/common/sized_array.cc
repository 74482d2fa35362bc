#include "kernel/common/sized_array.h"

#include "kernel/common/error.h"
#include "kernel/common/system/memory.h"

namespace gnn {

Array SizeResult(const std::string &caller, const SizedArray &result, int64_t axis, int64_t count) {
  Array sized = result;
  if (result.shape[axis] != kAnyLength) {
    if (count > result.shape[axis]) FailTooMany(caller, count, result.shape[axis]);
    return sized;
  }
  if (!result.allocate) FailValue(caller, "a result that the kernel sizes needs `allocate`, or the op a `size`");
  sized.shape[axis] = count;
  CheckAllocation(caller, "an output", sized.shape, SizeOf(sized.dtype));
  sized.data = result.allocate(sized.shape);
  return sized;
}

void FailTooMany(const std::string &caller, int64_t count, int64_t size) {
  FailValue(caller, "there are ", count, " results, more than size = ", size);
}

}  // namespace gnn
