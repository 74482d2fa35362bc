// What every Ascend customize kernel does: hand the op to MindSpore's eager pipeline, and return. Only an op with a
// result of open length waits.
#pragma once

#include <memory>

#include "kernel/pyboost/ascend/device.h"
#include "kernel/pyboost/inline_runner.h"

namespace gnn::pyboost {

// The base class allocates on the pipeline's back-end thread, then calls LaunchKernel on its launch thread.
template <class Op>
class AscendRunner : public ms::pynative::PyboostRunner {
 public:
  // WorkspaceBytes refuses what the kernels cannot take, so it runs here, on the caller's thread.
  explicit AscendRunner(Op op)
      : PyboostRunner(OpTraits<Op>::kName),
        op_(std::move(op)),
        workspace_bytes_(ascend::WorkspaceBytes(op_, ThisDevice())) {}

  size_t CalcWorkspace() override { return workspace_bytes_; }

  void LaunchKernel() override {
    AttachData(op_, *this);
    WithMindSporeErrors([&] { Enqueue(op_, stream(), workspace_ptr()); });
  }

 private:
  Op op_;
  const size_t workspace_bytes_;
};

template <class Op>
void RunOnAscend(Call &call) {
  BindDevice();
  StatusMonitor::Get().Raise();
  Op op = MakeOp<Op>(call, PutOnDevice);
  if (FixedOutputs(call).size() == call.outputs.size()) {
    std::make_shared<AscendRunner<Op>>(std::move(op))->Run(ContiguousInputs(call), call.outputs);
  } else {
    // A runner's own workspace goes back to the pool before the launch, where a result could be given it.
    const Shape bytes{static_cast<int64_t>(ascend::WorkspaceBytes(op, ThisDevice()))};
    ms::Tensor workspace(mindspore::kNumberTypeUInt8, bytes);
    RunInline(call, op, [&](void *stream) { Enqueue(op, stream, PutOnDevice(workspace, bytes)); });
  }
  if (WantsImmediateErrors()) Synchronize();
}

// Each is defined in ops/.
#define GNN_DECLARE(Op, Primitive, Dispatch) void Dispatch##Customize(Call &call);
GNN_FOR_EACH_ASCEND_OP(GNN_DECLARE)
#undef GNN_DECLARE

}  // namespace gnn::pyboost
