// The Ascend graph kernels.
#include "kernel/pyboost/ascend/device.h"
#include "kernel/pyboost/kernel_tensors.h"
#include "kernel/pyboost/mindspore.h"

namespace gnn::pyboost {
namespace {

// The graph executor makes views dense before any kernel that is not one of its own strided ones.
template <class Op>
class AscendKernelMod : public GraphKernel<Op, mindspore::kernel::KernelMod> {
 public:
  std::vector<mindspore::kernel::KernelAttr> GetOpSupport() override { return {}; }
  // MindSpore calls this on every custom kernel that it builds, and the base class throws.
  void set_fullname(const std::string &) override {}

  int Resize(const KernelTensors &inputs, const KernelTensors &outputs) override {
    const int result = mindspore::kernel::KernelMod::Resize(inputs, outputs);
    if (result != mindspore::kernel::KRET_OK) return result;
    const size_t bytes =
        WithMindSporeErrors([&] { return ascend::WorkspaceBytes(MakeOp<Op>(inputs, outputs), ThisDevice()); });
    this->workspace_size_list_.assign(bytes > 0 ? 1 : 0, bytes);
    return result;
  }

  bool Launch(const KernelTensors &inputs, const KernelTensors &workspace, const KernelTensors &outputs,
              void *stream) override {
    WithMindSporeErrors([&] {
      Enqueue(MakeOp<Op>(inputs, outputs), stream, workspace.empty() ? nullptr : workspace[0]->device_ptr());
      if (WantsImmediateErrors()) StatusMonitor::Get().Wait();
      StatusMonitor::Get().Raise();
    });
    return true;
  }
};

template <class Op>
bool Register() {
  return mindspore::kernel::CustomKernelFactory::Instance().Register(
      OpTraits<Op>::kName, [] { return std::make_shared<AscendKernelMod<Op>>(); });
}

// MindSpore looks a node up by its primitive's name. Its own registration macro allows only one op per file.
#define GNN_REGISTER(Op, Primitive, Dispatch) const bool k##Dispatch##Registered = Register<Op>();
GNN_FOR_EACH_ASCEND_OP(GNN_REGISTER)
#undef GNN_REGISTER

}  // namespace
}  // namespace gnn::pyboost
