// The 950's threads (SIMT), which read and write global memory and UB directly.
#pragma once

#include "kernel/ascend/device/core.h"

#if GNN_NPU_ARCH == 3510
#include "simt_api/asc_simt.h"

// The host model has its own, which it can watch. Make one with a C-style cast, from an address or from GetPhyAddr().
#ifndef GNN_GM
#define GNN_GM(T) __gm__ T *
#define GNN_UB(T) __ubuf__ T *
#endif

namespace gnn::ascend {

// As many as leave each 32 registers.
constexpr uint32_t kThreads = 1024;

}  // namespace gnn::ascend
#endif
