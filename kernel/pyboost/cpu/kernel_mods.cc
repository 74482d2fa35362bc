// The CPU graph kernels.
#include "kernel/cpu/cpu_kernel.h"
#include "kernel/pyboost/cpu/run.h"
#include "kernel/pyboost/kernel_tensors.h"

namespace gnn::pyboost {

template <class Op>
class CpuKernelMod : public mindspore::kernel::NativeCpuKernelMod {
 public:
  using NativeCpuKernelMod::Init;
  using NativeCpuKernelMod::Launch;

  bool Init(const KernelTensors &, const KernelTensors &) override { return true; }

  // The shape rule has judged the dtypes. A list here would let MindSpore insert casts to match it.
  std::vector<mindspore::kernel::KernelAttr> GetOpSupport() override {
    return {mindspore::kernel::KernelAttr().AddSkipCheckAttr(true)};
  }

  bool Launch(const KernelTensors &inputs, const KernelTensors &, const KernelTensors &outputs) override {
    WithMindSporeErrors([&] {
      Op op = MakeOp<Op>(inputs, outputs);
      RunOnCpu(op);
    });
    return true;
  }
};

}  // namespace gnn::pyboost

namespace mindspore::kernel {

#define GNN_REGISTER(Op, Primitive)                                 \
  using Primitive##KernelMod = gnn::pyboost::CpuKernelMod<gnn::Op>; \
  MS_KERNEL_FACTORY_REG(NativeCpuKernelMod, Primitive, Primitive##KernelMod);
GNN_FOR_EACH_OP(GNN_REGISTER)
#undef GNN_REGISTER

}  // namespace mindspore::kernel
