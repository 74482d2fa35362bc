// The CPU customize kernel.
#pragma once

#include "kernel/pyboost/cpu/run.h"
#include "kernel/pyboost/inline_runner.h"

namespace gnn::pyboost {

// Built-in CPU ops do not wait for MindSpore's launch thread. Here the result is complete, and an index error raised,
// when the call returns.
template <class Op>
void CpuCustomize(Call &call) {
  Op op = MakeOp<Op>(call, PutOnDevice);
  RunInline(call, op, [&](void *) { RunOnCpu(op); });
}

}  // namespace gnn::pyboost
