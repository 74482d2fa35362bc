// Runs a CPU kernel on MindSpore's memory.
#pragma once

#include "infer/arguments.h"
#include "kernel/cpu/run.h"
#include "kernel/cpu/runtime/pages.h"

namespace gnn::pyboost {

template <class Op>
void RunOnCpu(Op &op) {
  ForEachArray(op, [](const Array &array) { cpu::PreferHugePages(array.data, array.Bytes()); });
  cpu::Run(op);
}

}  // namespace gnn::pyboost
