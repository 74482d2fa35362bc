// The messages for bad points, shared by every device so that they read the same.
#pragma once

#include "kernel/common/index_errors.h"

namespace gnn {

// "x[3, 1] = nan is not finite". The entry's value is the bits of a float of `dtype`.
[[noreturn]] void FailNotFinite(const IndexEntry &entry, DType dtype);
// "x[4] has no nearest point: cloud 2 has none in y"
[[noreturn]] void FailEmptyCloud(const std::string &caller, int64_t point, int64_t cloud);
// "cell[1] is singular: ...". `cloud` is negative where all share one cell.
[[noreturn]] void FailSingularCell(const std::string &caller, int64_t cloud);
// "r reaches more than 16777216 images of cell[1]"
[[noreturn]] void FailManyImages(const std::string &caller, int64_t cloud, int64_t most);
// "pos[7] lies more than 4194304 cells from the origin"
[[noreturn]] void FailFarAtom(const std::string &caller, int64_t point, int64_t most);

}  // namespace gnn
