// The CPU customize kernel.
#pragma once

#include <memory>

#include "kernel/pyboost/call.h"
#include "kernel/pyboost/cpu/run.h"
#include "kernel/pyboost/pipeline.h"

namespace gnn::pyboost {

// Runs the kernel on the calling thread. The base class would hand it to MindSpore's launch thread, which built-in CPU
// ops do not wait for; here the result is complete, and an index error raised, when the call returns.
template <class Op>
class CpuRunner : public ms::pynative::PyboostRunner {
 public:
  explicit CpuRunner(const pyboost::Call &call) : PyboostRunner(OpTraits<Op>::kName), op_(MakeOp<Op>(call)) {}

  void LaunchKernel() override {
    AttachData(op_, *this);
    const pybind11::gil_scoped_release unlocked;
    RunOnCpu(op_);
  }

 protected:
  void _Run() override {
    _PrepareStream();
    _PrepareDeviceAddress();
    Drain(mindspore::runtime::Pipeline::Get().backend_stage());
    Drain(mindspore::runtime::Pipeline::Get().launch_stage());
    _MallocDeviceAddress();
    LaunchKernel();
  }

 private:
  Op op_;
};

template <class Op>
void CpuCustomize(const Call &call) {
  CpuRunner<Op>(call).Run(ContiguousInputs(call), call.outputs);
}

}  // namespace gnn::pyboost
