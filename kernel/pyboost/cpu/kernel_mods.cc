// The CPU graph kernels.
#include "kernel/cpu/cpu_kernel.h"
#include "kernel/pyboost/cpu/run.h"
#include "kernel/pyboost/kernel_tensors.h"

namespace gnn::pyboost {

// The graph's next run fails with a message that says nothing of this one.
constexpr char kCompileAgain[] =
    "\nMindSpore cannot run a graph again once it has raised. Call ms.jit on the function again, or "
    "compile_cache.clear() on the Cell.";

template <class Op>
class CpuKernelMod : public GraphKernel<Op, mindspore::kernel::NativeCpuKernelMod> {
 public:
  using mindspore::kernel::NativeCpuKernelMod::Launch;

  // The shape rule has judged the dtypes. A list here would let MindSpore insert casts to match it.
  std::vector<mindspore::kernel::KernelAttr> GetOpSupport() override {
    return {mindspore::kernel::KernelAttr().AddSkipCheckAttr(true)};
  }

  bool Launch(const KernelTensors &inputs, const KernelTensors &, const KernelTensors &outputs) override {
    WithMindSporeErrors([&] {
      Op op = MakeOp<Op>(inputs, outputs);
      try {
        RunOnCpu(op);
      } catch (const Error &error) {
        throw Error(error.kind(), error.what() + std::string(kCompileAgain));
      }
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
