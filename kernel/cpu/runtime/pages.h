#pragma once

#include <cstdint>

namespace gnn::cpu {

// Asks Linux to back a large array with huge pages. MindSpore's memory comes in 4 KiB pages, on which kernels that
// stream or gather lose a quarter of their speed or more to address translation.
//
// Only for scratch memory and results, which a kernel is about to write. An input may be a mapped file, which this
// would read whole, or be shared with a parent process, which this would copy.
//
// Memory that is seen for the first time is only marked, which is enough if it has not been touched yet. Memory that
// comes back, as a pool's does in every training step, is moved to huge pages, once, for about the cost of a copy.
// Nothing is done where the system has turned huge pages off, or with MS_OPS_GNN_HUGE_PAGES=0.
void PreferHugePages(const void *data, int64_t bytes);

// Only the marking, for memory that is known to be untouched.
void MarkHugePages(const void *data, int64_t bytes);

}  // namespace gnn::cpu
