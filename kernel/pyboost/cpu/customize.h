// The CPU customize kernel.
#pragma once

#include <memory>

#include "actor/actormgr.h"
#include "kernel/pyboost/call.h"
#include "kernel/pyboost/cpu/run.h"
#include "kernel/pyboost/pipeline.h"

namespace gnn::pyboost {

// After a built-in op, MindSpore's idle threads spin for up to a few hundred milliseconds, on cores that our kernels
// need. This lets them sleep; each built-in kernel and graph run sets its own spin count again.
inline void RestMindSporeThreads() {
  static const bool off = getenv("NOREST");
  if (off) return;
  if (auto *pool = mindspore::ActorMgr::GetActorMgrRef()->GetActorThreadPool()) pool->SetSpinCountMinValue();
}

// Runs the kernel on the calling thread. The base class would hand it to MindSpore's launch thread, which built-in CPU
// ops do not wait for; here the result is complete, and an index error raised, when the call returns.
template <class Op>
class CpuRunner : public ms::pynative::PyboostRunner {
 public:
  explicit CpuRunner(const pyboost::Call &call) : PyboostRunner(OpTraits<Op>::kName), op_(MakeOp<Op>(call)) {}

  void LaunchKernel() override {
    AttachData(op_, *this);
    const pybind11::gil_scoped_release unlocked;
    RestMindSporeThreads();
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
