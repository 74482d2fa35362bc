// How large a sparse product may be, on any device.
#pragma once

#include "kernel/common/ops/spspmm.h"

namespace gnn {

// Up to this many scalar products take a fraction of a second to count. With more, a kernel first finds a number of
// entries that the result cannot fall below, so that it can refuse an oversized one without counting it.
constexpr int64_t kQuickProducts = int64_t{1} << 28;

// Throws if the result's offsets, or memory, cannot hold `entries`, which may be only some of them.
void CheckProductFits(const Spspmm &op, int64_t entries, bool is_all);

}  // namespace gnn
