#include "kernel/pyboost/eager.h"

#include "kernel/pyboost/autograd.h"
#include "kernel/pyboost/mindspore.h"
#include "kernel/pyboost/pipeline.h"
#include "utils/device_manager_conf.h"

namespace gnn::pyboost {
namespace {

namespace ops = mindspore::ops;
using mindspore::MakeValue;
using mindspore::ValuePtr;
using mindspore::ValuePtrList;

std::map<std::string, EagerOp> &Registry() {
  // Never destroyed: MindSpore's own objects may be gone by then.
  static auto *registry = new std::map<std::string, EagerOp>;
  return *registry;
}

bool IsTensor(py::handle object) { return mindspore::tensor::IsTensorPy(object); }
const char *TypeName(py::handle object) { return Py_TYPE(object.ptr())->tp_name; }

ValuePtr ToTensor(py::handle object) {
  if (!IsTensor(object)) return MakeValue(std::string(TypeName(object)));
  return ToTensorPtr(object);
}

ValuePtr ToInt(py::handle object, const ops::OpInputArg &arg, const std::string &caller) {
  if (!arg.cast_dtype_.empty() && IsTensor(object)) {
    if (object.attr("size").cast<int64_t>() != 1) FailValue(caller, arg.arg_name_, " must have one element");
    return ToInt(object.attr("item")(), arg, caller);
  }
  if (!PyIndex_Check(object.ptr()) || PyBool_Check(object.ptr()) || IsTensor(object)) {
    FailType(caller, arg.arg_name_, " must be an int, got ", TypeName(object));
  }
  const int64_t value = PyNumber_AsSsize_t(object.ptr(), PyExc_OverflowError);
  if (PyErr_Occurred() != nullptr || value == kAnyValue) {
    PyErr_Clear();
    FailValue(caller, arg.arg_name_, " = ", py::str(object).cast<std::string>(), " is not a 64-bit integer");
  }
  return MakeValue(value);
}

ValuePtr ToInts(py::handle object, const ops::OpInputArg &arg, const std::string &caller, bool may_be_open) {
  if (!PyTuple_Check(object.ptr())) FailType(caller, arg.arg_name_, " must be a tuple of ints, got ", TypeName(object));
  ValuePtrList items;
  for (const py::handle item : object) {
    items.push_back(may_be_open && item.ptr() == Py_Ellipsis ? MakeValue(kAnyValue) : ToInt(item, arg, caller));
  }
  return std::make_shared<mindspore::ValueTuple>(items);
}

ValuePtr ToValue(py::handle object, const ops::OpInputArg &arg, const std::string &caller, bool may_be_open = false) {
  if (may_be_open && object.ptr() == Py_Ellipsis) return mindspore::kValueAny;
  if (arg.is_optional_ && object.is_none()) return mindspore::kNone;
  switch (arg.arg_dtype_) {
    case ops::DT_TENSOR:
      return ToTensor(object);
    case ops::DT_INT:
      return ToInt(object, arg, caller);
    case ops::DT_TUPLE_INT:
      return ToInts(object, arg, caller, may_be_open);
    case ops::DT_BOOL:
      if (PyBool_Check(object.ptr())) return MakeValue(object.ptr() == Py_True);
      FailType(caller, arg.arg_name_, " must be a bool, got ", TypeName(object));
    case ops::DT_FLOAT:
      if (PyFloat_Check(object.ptr())) return MakeValue(object.cast<float>());
      FailType(caller, arg.arg_name_, " must be a float, got ", TypeName(object));
    default:
      if (PyUnicode_Check(object.ptr())) return MakeValue(object.cast<std::string>());
      FailType(caller, arg.arg_name_, " must be a str, got ", TypeName(object));
  }
}

}  // namespace

EagerOp::EagerOp(const char *primitive, Customize cpu, Customize host)
    : primitive_(std::make_shared<mindspore::Primitive>(primitive)),
      def_(*ops::GetOpDef(primitive)),
      simple_infer_(ops::SimpleInfer::Instance().GetFunc(primitive)),
      kernels_{{"CPU", cpu}},
      host_(host) {
  if (simple_infer_ == nullptr) FailValue(primitive, "its FuncImpl lacks REGISTER_SIMPLE_INFER");
}

ValuePtrList EagerOp::Convert(const py::tuple &args, bool may_be_open) const {
  const size_t count = def_.args_.size();
  if (args.size() != count) FailType(def_.name_, "takes ", count, " arguments, got ", args.size());
  ValuePtrList values(count);
  values.back() = ToValue(args[count - 1], def_.args_.back(), def_.name_);
  const std::string &caller = values.back()->cast_ptr<mindspore::StringImm>()->value();
  for (size_t i = 0; i + 1 < count; ++i) values[i] = ToValue(args[i], def_.args_[i], caller, may_be_open);
  return values;
}

mindspore::ValueSimpleInfoPtr EagerOp::Infer(const ValuePtrList &args) const {
  auto info = std::make_shared<mindspore::ValueSimpleInfo>();
  ops::SimpleInfer::Instance().DoSimpleInfer(primitive_, info, simple_infer_, args);
  return info;
}

void EagerOp::Check(const py::args &args) const { Infer(Convert(args, true)); }

py::object EagerOp::Run(const py::args &args) const {
  const auto found = kernels_.find(CurrentDevice());
  return RunWith(found == kernels_.end() ? nullptr : found->second, args);
}

py::object EagerOp::RunWith(Customize kernel, const py::args &args) const {
  Drain(mindspore::runtime::Pipeline::Get().frontend_stage());
  Call call{Convert(args), {}};
  std::optional<Recording> recording;
  if (rule_ && IsRecording(call.args)) {
    recording.emplace(def_, rule_, args);
    if (!recording->args().is(args)) call.args = Convert(recording->args());
  }
  const auto info = Infer(call.args);
  for (size_t i = 0; i < info->size_; ++i) {
    call.outputs.emplace_back(info->dtype_vector_[i]->type_id(), info->shape_vector_[i]);
  }

  if (kernel == nullptr) {
    FailValue(call.args.back()->ToString(), "this build of ms_ops_gnn has no ", CurrentDevice(), " kernel for ",
              def_.name_);
  }
  mindspore::pynative::autograd::PrepareForForward();
  {
    const mindspore::kernel::pyboost::RequireGradGuard no_gradient(false);
    kernel(call);
  }
  if (recording) recording->Finish(call);

  if (call.outputs.size() == 1) return py::cast(call.outputs[0]);
  py::tuple results(call.outputs.size());
  for (size_t i = 0; i < call.outputs.size(); ++i) results[i] = py::cast(call.outputs[i]);
  return std::move(results);
}

void Bind(py::module_ &module, const char *name, const char *primitive, Customize cpu, Customize host) {
  EagerOp &op = Registry().try_emplace(primitive, primitive, cpu, host).first->second;
  py::module_ scope = module.def_submodule(name);
  scope.def("run", [&op](const py::args &args) { return op.Run(args); });
  scope.def("run_on_host", [&op](const py::args &args) { return op.RunOnHost(args); });
  scope.def("check", [&op](const py::args &args) { op.Check(args); });
  scope.def("set_gradient", [&op](py::object rule) { op.SetGradient(std::move(rule)); });
}

EagerOp &FindOp(const std::string &primitive) { return Registry().at(primitive); }

const std::string &CurrentDevice() { return mindspore::DeviceManagerConf::GetInstance()->GetDeviceTarget(); }

}  // namespace gnn::pyboost
