// Runs the Ascend KernelMods in CPU graphs, calling them as MindSpore's CustomKernelPlugin and graph executor do.
#include "include/kernel/ascend/custom/kernel_mod_impl/custom_kernel_factory.h"
#include "kernel/cpu/cpu_kernel.h"
#include "kernel/pyboost/kernel_tensors.h"
#include "tests/ascend/module/control.h"

namespace mindspore::kernel {
namespace {

using gnn::pyboost::KernelTensors;

class OnCpu : public NativeCpuKernelMod {
 public:
  using NativeCpuKernelMod::Init;
  using NativeCpuKernelMod::Launch;

  explicit OnCpu(KernelModPtr ascend) : ascend_(std::move(ascend)) {}

  std::vector<KernelAttr> GetOpSupport() override { return {KernelAttr().AddSkipCheckAttr(true)}; }

  bool Init(const KernelTensors &inputs, const KernelTensors &outputs) override {
    ascend_->set_fullname(kernel_name_);
    return ascend_->Init(primitive_, inputs, outputs);
  }

  int Resize(const KernelTensors &inputs, const KernelTensors &outputs) override {
    const int result = ascend_->Resize(inputs, outputs);
    output_size_list_ = ascend_->GetOutputSizeList();
    workspace_size_list_ = ascend_->GetWorkspaceSizeList();
    return result;
  }

  bool Launch(const KernelTensors &inputs, const KernelTensors &workspace, const KernelTensors &outputs) override {
    // Any address will do: the model refuses a launch on another stream than its session's.
    static char stream;
    ++model_control.graph_launches;
    return ascend_->Launch(inputs, workspace, outputs, &stream);
  }

 private:
  const KernelModPtr ascend_;
};

}  // namespace

// The real factory is in a library that needs CANN to load.
CustomKernelFactory &CustomKernelFactory::Instance() {
  static CustomKernelFactory factory;
  return factory;
}

bool CustomKernelFactory::Register(const std::string &name, const KernelCreator &create) {
  auto &cpu = Factory<NativeCpuKernelMod>::Instance();
  cpu.UnRegister(name);
  cpu.Register(name, [create] { return std::make_shared<OnCpu>(create()); });
  return true;
}

}  // namespace mindspore::kernel
