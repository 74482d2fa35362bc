// What the graph KernelMods of every device share.
#pragma once

#include <vector>

#include "include/runtime/hardware_abstract/kernel_base/kernel.h"
#include "include/runtime/hardware_abstract/kernel_base/kernel_tensor.h"
#include "infer/arguments.h"

namespace gnn::pyboost {

using KernelTensors = std::vector<mindspore::kernel::KernelTensor *>;

inline Array ToArray(const mindspore::kernel::KernelTensor *tensor) {
  return MakeArray(tensor->dtype_id(), tensor->GetShapeVector(),
                   tensor->device_address() ? tensor->device_ptr() : nullptr);
}

struct FromKernelTensors : FromAbstracts {
  static Array ToArray(const mindspore::kernel::KernelTensor *tensor) { return pyboost::ToArray(tensor); }
};

// Exchanges the placeholder that MindSpore allocated (infer/func_impl.h) for memory of this shape, from the same pool.
// MindSpore's own kernels allocate an upper bound instead, which a neighbour search does not have.
inline void *Reallocate(mindspore::kernel::KernelTensor *tensor, const Shape &shape) {
  mindspore::device::DeviceAddress *const address = tensor->device_address().get();
  const auto &pool = mindspore::runtime::OpRunner::GetDeviceContext(address->GetDeviceType())->device_res_manager_;
  pool->FreeMemory(address);
  const int64_t bytes = MakeArray(tensor->dtype_id(), shape).Bytes();
  tensor->SetShapeVector(shape);
  tensor->set_size(bytes);
  if (!pool->AllocateMemory(address)) throw std::bad_alloc();
  return tensor->device_ptr();
}

template <class Op, class Base>
class GraphKernel : public Base {
 public:
  using Base::Init;

  bool Init(const KernelTensors &, const KernelTensors &outputs) override {
    Op op;
    const auto sized = OpTraits<Op>::SizedOutputs(op);
    for (size_t i = 0; i < sized.size(); ++i) is_open_ |= sized[i] != nullptr && outputs.at(i)->IsDynamicShape();
    return true;
  }
  // It makes the executor wait for the launch before it infers the shapes that follow.
  bool IsNeedUpdateOutputShapeAndSize() override { return is_open_; }

 private:
  bool is_open_ = false;
};

// The shape rule runs again here: a loaded MindIR file, or a size known only now, has not been through it.
template <class Op>
Op MakeOp(const KernelTensors &inputs, const KernelTensors &outputs) {
  Op op = ReadArguments<Op, FromKernelTensors>(inputs);
  op.Infer();
  ForEachOpenOutput(op, [&](SizedArray &out, size_t position) {
    out.allocate = [tensor = outputs.at(position)](const Shape &shape) { return Reallocate(tensor, shape); };
  });
  size_t next = 0;
  for (Array *out : OpTraits<Op>::Outputs(op)) {
    Array given = ToArray(outputs.at(next++));
    if (!out->HasShape()) continue;
    if (given.dtype != out->dtype || given.shape != out->shape) {
      FailValue(op.caller, "the graph expects a ", given.dtype, " result of shape ", given.shape,
                ", but these inputs give ", out->dtype, " of shape ", out->shape);
    }
    out->data = given.data;
  }
  return op;
}

}  // namespace gnn::pyboost
