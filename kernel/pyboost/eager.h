// An op as Python calls it in PyNative mode.
#pragma once

#include <map>
#include <string>

#include "kernel/pyboost/call.h"
#include "ops/ops_func_impl/simple_infer.h"

namespace gnn::pyboost {

class EagerOp {
 public:
  // `host` is null for an op that has no host route.
  EagerOp(const char *primitive, Customize cpu, Customize host);

  // Converts the arguments, infers the outputs, runs the current device's customize kernel and records the gradient.
  pybind11::object Run(const pybind11::args &args) const;
  pybind11::object RunOnHost(const pybind11::args &args) const { return RunWith(host_, args); }
  // Raises what Run would raise for these dtypes and shapes, and runs nothing. `...` stands for a number not yet known.
  void Check(const pybind11::args &args) const;

  void SetCustomize(const std::string &device, Customize customize) { kernels_[device] = customize; }
  // `rule` is a ms_ops_gnn._gradients.rule.Rule. It lives as long as the process, so that no destructor needs the GIL.
  void SetGradient(pybind11::object rule) { rule_ = rule.release(); }

 private:
  pybind11::object RunWith(Customize kernel, const pybind11::args &args) const;
  mindspore::ValuePtrList Convert(const pybind11::tuple &args, bool may_be_open = false) const;
  mindspore::ValueSimpleInfoPtr Infer(const mindspore::ValuePtrList &args) const;

  mindspore::PrimitivePtr primitive_;
  const mindspore::ops::OpDef &def_;
  mindspore::ops::OpFuncImplPtr simple_infer_;
  std::map<std::string, Customize> kernels_;
  Customize host_;
  pybind11::handle rule_;
};

// Makes the op `module.name`.
void Bind(pybind11::module_ &module, const char *name, const char *primitive, Customize cpu, Customize host);
EagerOp &FindOp(const std::string &primitive);

// "CPU", "Ascend" or "GPU".
const std::string &CurrentDevice();

}  // namespace gnn::pyboost
