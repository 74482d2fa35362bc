// What every file of kernel/cpu/ops starts from.
#pragma once

#include <new>

#include "kernel/common/error.h"
#include "kernel/cpu/runtime/buffer.h"
#include "kernel/cpu/runtime/threads.h"

// Defines the function that Run calls for one instruction set.
#define GNN_DEFINE_LAUNCH(Op)          \
  template <class Any>                 \
  void Launch(const Any &);            \
  template <>                          \
  void Launch(const Op &op) {          \
    try {                              \
      Compute(op);                     \
    } catch (const std::bad_alloc &) { \
      FailNoScratch(op.caller);        \
    }                                  \
  }

#if defined(GNN_ISA)

// Starts the definition of an op's kernel, in namespace gnn::cpu::GNN_ISA: GNN_CPU_KERNEL(AddSample, op) { ... }
#define GNN_CPU_KERNEL(Op, op)     \
  static void Compute(const Op &); \
  GNN_DEFINE_LAUNCH(Op)            \
  static void Compute(const Op &op)

#else

// The same in namespace gnn::cpu, for a file of kernel/cpu/ops/scalar: one copy serves every instruction set.
#define GNN_SCALAR_KERNEL(Op, op)                            \
  __attribute__((noinline)) static void Compute(const Op &); \
  namespace baseline {                                       \
  GNN_DEFINE_LAUNCH(Op)                                      \
  }                                                          \
  namespace avx2 {                                           \
  GNN_DEFINE_LAUNCH(Op)                                      \
  }                                                          \
  namespace avx512 {                                         \
  GNN_DEFINE_LAUNCH(Op)                                      \
  }                                                          \
  namespace neon {                                           \
  GNN_DEFINE_LAUNCH(Op)                                      \
  }                                                          \
  static void Compute(const Op &op)

#endif
