// Runs a CPU kernel on MindSpore's memory.
#pragma once

#include "infer/arguments.h"
#include "kernel/cpu/run.h"
#include "kernel/cpu/runtime/pages.h"

namespace gnn::pyboost {

template <class Op>
void RunOnCpu(Op &op) {
  for (const Array *out : OpTraits<Op>::Outputs(op)) {
    if (out->HasShape()) cpu::PreferHugePages(out->data, out->Bytes());
  }
  cpu::Run(op);
}

}  // namespace gnn::pyboost
