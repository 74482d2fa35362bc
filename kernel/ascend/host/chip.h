// The chip that the kernels are built for: 2201 is the 910B, and 3510 the 950.
#pragma once

#include <cstdint>

namespace gnn::ascend {

static_assert(GNN_NPU_ARCH == 2201 || GNN_NPU_ARCH == 3510);
constexpr bool kIs950 = GNN_NPU_ARCH == 3510;

// The Unified Buffer that a kernel may take. The chip's last 8 KiB are scratch for Select and for sums of rows.
constexpr int64_t kUbBytes = (kIs950 ? 216 : 184) * 1024;
// The 950's threads take what a launch does not declare for their cache, and need 32 KiB.
constexpr int32_t kDeclaredUbBytes = kIs950 ? kUbBytes : 0;

}  // namespace gnn::ascend
