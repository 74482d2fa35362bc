// What the kernels know of the CPU. Only kernel/cpu/engine/tuning.h may ask who made it.
#pragma once

#include "kernel/cpu/runtime/isa.h"

namespace gnn::cpu {

constexpr int kCacheLine = 64;
constexpr int kMostVectorBytes = 64;
constexpr int VectorBytes(Isa isa) { return isa == Isa::kAvx512 ? kMostVectorBytes : isa == Isa::kAvx2 ? 32 : 16; }

enum class Core { kIntel, kOther };

// So that any machine can test each tuning, _MS_OPS_GNN_CORE may name one: intel or other.
extern const Core kCore;

}  // namespace gnn::cpu
