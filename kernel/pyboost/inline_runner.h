// Runs a kernel on the calling thread, where the base class would hand it to MindSpore's back-end and launch threads.
#pragma once

#include <functional>
#include <utility>

#include "kernel/pyboost/call.h"
#include "kernel/pyboost/pipeline.h"

namespace gnn::pyboost {

// The queues before it must be empty: see DrainForward.
class InlineRunner : public ms::pynative::PyboostRunner {
 public:
  using Kernel = std::function<void(InlineRunner &)>;
  InlineRunner(const std::string &name, Kernel kernel) : PyboostRunner(name), kernel_(std::move(kernel)) {}

  void LaunchKernel() override { kernel_(*this); }

 protected:
  void _Run() override {
    _PrepareStream();
    _PrepareDeviceAddress();
    _MallocDeviceAddress();
    LaunchKernel();
  }

 private:
  Kernel kernel_;
};

// Replaces `tensor` by one of this shape that has memory on the current device.
inline void *PutOnDevice(ms::Tensor &tensor, const Shape &shape) {
  tensor = ms::Tensor(tensor.data_type(), shape);
  InlineRunner("GnnAllocate", [](InlineRunner &) {}).Run({}, {tensor});
  return tensor.GetDataPtr();
}

// Calls kernel(stream) once the op's arrays have memory and all earlier ops have been launched.
template <class Op, class Kernel>
void RunInline(Call &call, Op &op, const Kernel &kernel) {
  const std::vector<ms::Tensor> inputs = ContiguousInputs(call);
  DrainForward();
  InlineRunner(OpTraits<Op>::kName, [&](InlineRunner &runner) {
    // The runner has just queued the copies of inputs that were on the host.
    Drain(mindspore::runtime::Pipeline::Get().launch_stage());
    AttachData(op, runner);
    const pybind11::gil_scoped_release unlocked;
    kernel(runner.stream());
  }).Run(inputs, FixedOutputs(call));
}

}  // namespace gnn::pyboost
