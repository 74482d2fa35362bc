// Fills an op's struct from the arguments of a graph KernelMod.
#pragma once

#include <vector>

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

// The shape rule runs again here: a loaded MindIR file, or a size known only now, has not been through it.
template <class Op>
Op MakeOp(const KernelTensors &inputs, const KernelTensors &outputs) {
  Op op = ReadArguments<Op, FromKernelTensors>(inputs);
  op.Infer();
  size_t next = 0;
  for (Array *out : OpTraits<Op>::Outputs(op)) {
    Array given = ToArray(outputs.at(next++));
    if (given.dtype != out->dtype || given.shape != out->shape) {
      FailValue(op.caller, "the graph expects a ", given.dtype, " result of shape ", given.shape,
                ", but these inputs give ", out->dtype, " of shape ", out->shape);
    }
    out->data = given.data;
  }
  return op;
}

}  // namespace gnn::pyboost
