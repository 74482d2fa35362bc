// The CPU kernels' one entry point.
#pragma once

#include "kernel/cpu/runtime/float_mode.h"
#include "kernel/cpu/runtime/isa.h"

#if !defined(GNN_WITH_BASELINE) && !defined(GNN_WITH_AVX2) && !defined(GNN_WITH_AVX512) && !defined(GNN_WITH_NEON)
#error "Link to the CMake target ms_ops_gnn::cpu, which says what instruction sets the library was built for."
#endif

namespace gnn::cpu {

// Each file of kernel/cpu/ops is compiled once per instruction set, and instantiates this for its op.
#define GNN_DECLARE_LAUNCH(isa) \
  namespace isa {               \
  template <class Op>           \
  void Launch(const Op &op);    \
  }
GNN_DECLARE_LAUNCH(baseline)
GNN_DECLARE_LAUNCH(avx2)
GNN_DECLARE_LAUNCH(avx512)
GNN_DECLARE_LAUNCH(neon)
#undef GNN_DECLARE_LAUNCH

// `op` is a struct of kernel/common/ops whose Infer() has run and whose outputs have since been given memory.
// Throws gnn::Error for a bad index value; the outputs are then unspecified.
template <class Op>
void Run(const Op &op) {
  const StandardFloatMode float_mode;
  const Isa isa = ActiveIsa();
#if defined(GNN_WITH_AVX512)
  if (isa == Isa::kAvx512) avx512::Launch(op);
#endif
#if defined(GNN_WITH_AVX2)
  if (isa == Isa::kAvx2) avx2::Launch(op);
#endif
#if defined(GNN_WITH_NEON)
  if (isa == Isa::kNeon) neon::Launch(op);
#endif
#if defined(GNN_WITH_BASELINE)
  if (isa == Isa::kBaseline) baseline::Launch(op);
#endif
}

}  // namespace gnn::cpu
