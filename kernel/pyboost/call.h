// What a customize kernel, the eager half of an op on one device, is given.
#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

#include "infer/arguments.h"
#include "kernel/pyboost/mindspore.h"

namespace gnn::pyboost {

struct Call {
  // In YAML order; the shape rule has accepted them.
  mindspore::ValuePtrList args;
  // With their dtypes and shapes, but no memory until a PyboostRunner runs. One whose shape is open is replaced when
  // the kernel sizes it.
  std::vector<ms::Tensor> outputs;
};

using Customize = void (*)(Call &);

// A PyboostRunner takes a view's storage as it lies, so a kernel would read the wrong elements.
// Returns the call's tensor arguments, in order, made dense.
inline std::vector<ms::Tensor> ContiguousInputs(const Call &call) {
  std::vector<ms::Tensor> inputs;
  inputs.reserve(call.args.size());
  for (const auto &arg : call.args) {
    if (!arg->isa<mindspore::tensor::Tensor>()) continue;
    const ms::Tensor tensor(arg);
    inputs.push_back(tensor.is_contiguous() || tensor.numel() == 0 ? tensor : tensor.contiguous());
  }
  return inputs;
}

inline std::vector<ms::Tensor> FixedOutputs(const Call &call) {
  std::vector<ms::Tensor> outputs;
  std::copy_if(call.outputs.begin(), call.outputs.end(), std::back_inserter(outputs),
               [](const ms::Tensor &output) { return !mindspore::IsDynamic(output.shape()); });
  return outputs;
}

// The op with its outputs' dtypes and shapes, and no data yet. `allocate` serves those that the kernel sizes.
template <class Op>
Op MakeOp(Call &call, void *(*allocate)(ms::Tensor &, const Shape &)) {
  Op op = ReadArguments<Op, FromValues>(call.args);
  auto output = call.outputs.begin();
  for (Array *out : OpTraits<Op>::Outputs(op)) {
    *out = MakeArray(output->data_type(), output->shape());
    ++output;
  }
  ForEachOpenOutput(op, [&](SizedArray &out, size_t position) {
    out.allocate = [allocate, &tensor = call.outputs[position]](const Shape &shape) { return allocate(tensor, shape); };
  });
  return op;
}

// Points the op at its runner's tensors, once they have memory.
template <class Op>
void AttachData(Op &op, const ms::pynative::PyboostRunner &runner) {
  const std::vector<ms::Tensor> &inputs = runner.inputs();
  size_t next = 0;
  ForEachArray(op, [&](Array &array) {
    if (!array.HasShape()) return;
    array.data = (next < inputs.size() ? inputs[next] : runner.outputs()[next - inputs.size()]).GetDataPtr();
    ++next;
  });
}

}  // namespace gnn::pyboost
