// What every file of kernel/cpu/ops starts from.
#pragma once

#include <new>

#include "kernel/common/error.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu::GNN_ISA {

// Specialised once per op, by GNN_CPU_KERNEL.
template <class Op>
void Compute(const Op &op);

template <class Op>
void Launch(const Op &op) {
  try {
    Compute(op);
  } catch (const std::bad_alloc &) {
    FailValue(op.caller, "there is not enough memory for scratch space");
  }
}

}  // namespace gnn::cpu::GNN_ISA

// Starts the definition of an op's kernel: GNN_CPU_KERNEL(AddSample, op) { ... }
#define GNN_CPU_KERNEL(Op, op)      \
  template <>                       \
  void Compute(const Op &);         \
  template void Launch(const Op &); \
  template <>                       \
  void Compute(const Op &op)
