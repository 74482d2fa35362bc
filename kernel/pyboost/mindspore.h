// Everything in C++ that depends on MindSpore's version, which GNN_MINDSPORE gives as 207 for 2.7 and 210 for 2.10.
// A header that is not named here has the same path in every version.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#if GNN_MINDSPORE >= 208
#include "include/kernel/ascend/custom/kernel_mod_impl/custom_kernel_factory.h"
#include "include/pynative/backward/function.h"
#include "include/pynative/utils/pyboost/custom/pyboost_extension.h"
#include "include/pynative/utils/pyboost/functions/auto_generate/functions.h"
#include "include/pynative/utils/pyboost/functions/auto_grad_guard.h"
#include "include/pynative/utils/runtime/op_runner.h"
#include "include/runtime/hardware_abstract/device_context/device_context.h"
#include "include/runtime/pipeline/pipeline.h"
#include "include/utils/convert_utils_py.h"
#include "include/utils/pynative/grad_state.h"
#else
#include "include/common/pynative/grad_state.h"
#include "include/common/utils/convert_utils_py.h"
#include "kernel/ascend/custom/kernel_mod_impl/custom_kernel_factory.h"
#include "pyboost/custom/pyboost_extension.h"
#include "pyboost/functions/auto_generate/functions.h"
#include "pyboost/functions/auto_grad_guard.h"
#include "pynative/backward/function.h"
#include "runtime/hardware_abstract/device_context/device_context.h"
#include "runtime/pipeline/pipeline.h"
#include "runtime/pynative/op_runner.h"
#endif
// It takes long to parse, so only the file that needs it includes it.
#if GNN_MINDSPORE >= 208
#define GNN_ACTOR_SET_HEADER "backend/ms_backend/runtime/actors/base/actor_set.h"
#else
#define GNN_ACTOR_SET_HEADER "runtime/core/actors/base/actor_set.h"
#endif
#include "utils/any.h"
#include "utils/value_utils.h"

#if GNN_MINDSPORE < 208
// Its header, frontend/jit/ps/resource.h, would bring in the whole compiler.
namespace mindspore::pipeline {
HashMap<int64_t, HashMap<std::string, Any>> &GetMethodMap();
HashMap<int64_t, HashMap<std::string, Any>> &GetAttrMap();
}  // namespace mindspore::pipeline
#endif

namespace gnn {

// Empty for a value that a graph leaves open.
//
// Call no function of MindSpore's that returns a std::optional of a number, such as GetScalarValue, or the free
// GetValueWithCheck that uses it. The wheels before 2.10 were built by GCC 7, which returns one in memory where later
// compilers use registers: the call links, and is given the wrong arguments.
template <class T>
std::optional<T> ReadScalar(const mindspore::ValuePtr &value) {
  T scalar{};
  if (!mindspore::GetScalarValuePtr<T>(value, &scalar)) return std::nullopt;
  return scalar;
}

// A Python Tensor itself, view or not. Left alone, 2.7 would give a dense copy of a view, without its history: the
// gradient would be silently zero.
inline mindspore::tensor::TensorPtr ToTensorPtr(pybind11::handle object) {
  const auto tensor = object.cast<ms::Tensor>();
  tensor.SetNeedContiguous(false);
  tensor.ConvertStubNodeToTensor();
  return tensor.tensor();
}

// The compiler's table of Tensor methods, or null in the versions that export only the function that reads it.
inline mindspore::HashMap<std::string, mindspore::Any> *TensorMethodTable() {
#if GNN_MINDSPORE < 208
  return &mindspore::pipeline::GetMethodMap().at(mindspore::kObjectTypeTensorType);
#else
  return nullptr;
#endif
}

// The same for the attributes of tuples.
inline mindspore::HashMap<std::string, mindspore::Any> *TupleAttributeTable() {
#if GNN_MINDSPORE < 208
  return &mindspore::pipeline::GetAttrMap()[mindspore::kObjectTypeTuple];
#else
  return nullptr;
#endif
}

// Whether the backward pass that is running was asked for a gradient that lies beyond this input of `node`. Every
// argument of a differentiated function is on the tape, the features of a model's first layer too.
inline bool LeadsToWantedGradient([[maybe_unused]] const mindspore::pynative::autograd::BackwardNode &node,
                                  [[maybe_unused]] size_t input) {
#if GNN_MINDSPORE >= 210
  const auto engine = mindspore::pynative::autograd::impl::CurrentAutoDiffEngine();
  return engine == nullptr || engine->IsInExecGraph(node.next_edges().at(input).grad_node);
#else
  return true;
#endif
}

// Adds an output to a tape node's list of them, in the versions that keep one. The last argument is 0.
template <class Node>
auto ListOutput(Node &node, const mindspore::tensor::TensorPtr &output, int)
    -> decltype(node.add_output_metadata(output)) {
  node.add_output_metadata(output);
}
template <class Node>
void ListOutput(Node &, const mindspore::tensor::TensorPtr &, long) {}

}  // namespace gnn
