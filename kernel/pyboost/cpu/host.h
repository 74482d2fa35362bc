// The host route: an op's CPU kernel on host copies of its inputs, for a device that has no kernel of its own.
#pragma once

#include "ir/tensor_new.h"
#include "kernel/pyboost/call.h"
#include "kernel/pyboost/cpu/run.h"
#include "kernel/pyboost/pipeline.h"

namespace gnn::pyboost {

inline void *PutOnHost(ms::Tensor &output, const Shape &shape) {
  output = ms::Tensor(mindspore::tensor::from_spec(output.data_type(), shape, mindspore::device::DeviceType::kCPU));
  return output.tensor()->data_c();
}

// The results stay on the host. MindSpore copies them to the device when an op there first reads them.
template <class Op>
void HostCustomize(Call &call) {
  const std::vector<ms::Tensor> inputs = ContiguousInputs(call);
  DrainForward();
  std::vector<mindspore::tensor::TensorPtr> copies;
  auto output = call.outputs.begin();
  Op op = MakeOp<Op>(call, PutOnHost);
  ForEachArray(op, [&](Array &array) {
    if (copies.size() < inputs.size()) {
      array.data = copies.emplace_back(inputs[copies.size()].tensor()->cpu())->data_c();
    } else if (ms::Tensor &tensor = *output++; array.HasShape()) {
      array.data = PutOnHost(tensor, array.shape);
    }
  });
  const pybind11::gil_scoped_release unlocked;
  RunOnCpu(op);
}

}  // namespace gnn::pyboost
