#pragma once

#include <string>

#include "kernel/common/array.h"

namespace gnn {

// Throws, naming the size, when `shape` elements of `element_bytes` exceed what this process could ever hold. Linux
// would otherwise grant the request and kill the process when the pages are touched.
void CheckAllocation(const std::string &caller, const char *what, const Shape &shape, int64_t element_bytes);

}  // namespace gnn
