#include "kernel/pyboost/autograd.h"

#include "kernel/pyboost/mindspore.h"
#include "kernel/pyboost/pipeline.h"
#include "pybind11/stl.h"

namespace gnn::pyboost {
namespace {

namespace autograd = mindspore::pynative::autograd;
using mindspore::ValuePtr;
using mindspore::ValuePtrList;
using mindspore::tensor::TensorPtr;
using mindspore::tensor::TensorPtrList;

bool IsFloatTensor(const TensorPtr &tensor) { return IsFloat(MakeArray(tensor->data_type(), {}).dtype); }

// While it lives, additions to the tape are made by the calling thread, which holds the GIL. Handing one to the tape's
// own thread would leave that spinning on a core that the next kernel needs. Tasks that are still queued come first.
class InlineTape {
 public:
  InlineTape() {
    if (is_ours_) stage_.SetMultiThreadDisabled(true);
  }
  InlineTape(const InlineTape &) = delete;
  ~InlineTape() {
    if (is_ours_) stage_.SetMultiThreadDisabled(false);
  }

 private:
  mindspore::runtime::AsyncRQueue &stage_ = *mindspore::runtime::Pipeline::Get().bprop_stage();
  const bool is_ours_ = !stage_.IsMultiThreadDisabled() &&
                        mindspore::runtime::Pipeline::Get().frontend_stage()->Empty() && stage_.Empty();
};

// CppFunctionNode wants a class with a static Backward; RuleNode replaces the method that calls it.
struct Unused {
  static TensorPtrList Backward(autograd::AutogradContext *, const TensorPtrList &) { return {}; }
};

class RuleNode : public autograd::CppFunctionNode<Unused> {
 public:
  RuleNode(const mindspore::ops::OpDef &def, py::handle rule)
      : CppFunctionNode(def.name_, def.returns_.size()), def_(def), rule_(rule) {}

  // Keeps one argument or output: a tensor that the rule reads on the tape, one that it does not as its shape.
  void Keep(const ValuePtr &value, bool is_read) {
    const auto tensor = value->cast<TensorPtr>();
    if (tensor != nullptr && is_read) to_save_.push_back(tensor);
    kept_.push_back(tensor == nullptr ? value : is_read ? nullptr : mindspore::MakeValue(tensor->shape()));
  }
  void Seal() { context_.SaveForBackward(std::exchange(to_save_, {})); }

  ValuePtrList CallBackward(const ValuePtrList &grads) override {
    const py::gil_scoped_acquire locked;
    const TensorPtrList saved = context_.GetSavedTensors();
    auto next_saved = saved.begin();
    py::list arguments, outputs, needs;
    for (const ValuePtr &value : kept_) {
      if (value == nullptr && next_saved == saved.end()) {
        MS_LOG(EXCEPTION) << name() << ": an earlier backward pass freed the tensors that this one needs";
      }
      py::list &kept = arguments.size() < def_.args_.size() ? arguments : outputs;
      kept.append(value != nullptr ? mindspore::ValueToPyData(value) : py::cast(ms::Tensor(*next_saved++)));
    }
    size_t inputs = 0;
    for (size_t i = 0; i < def_.args_.size(); ++i) {
      if (def_.args_[i].arg_dtype_ != mindspore::ops::DT_TENSOR) continue;
      needs.append(is_tensor_input_[i] && context_.NeedsInputGrad(inputs) && LeadsToWantedGradient(*this, inputs));
      inputs += is_tensor_input_[i];
    }
    // A float output that nothing used gets zeros. The others get None.
    py::list output_grads;
    for (size_t i = 0; i < outputs_abstract_.size(); ++i) {
      if (!is_float_output_[i]) {
        output_grads.append(py::none());
        continue;
      }
      output_grads.append(ms::Tensor(autograd::GradPreProcess({grads[i]}, {outputs_abstract_[i]}, true, name())[0]));
    }
    const auto results = rule_.attr("backward")(needs, arguments, outputs, output_grads).cast<py::tuple>();

    TensorPtrList input_grads(def_.args_.size());
    for (size_t i = 0, next = 0; i < def_.args_.size(); ++i) {
      if (def_.args_[i].arg_dtype_ != mindspore::ops::DT_TENSOR) continue;
      const py::object grad = results[next++];
      if (!grad.is_none() && is_tensor_input_[i]) input_grads[i] = ToTensorPtr(grad);
    }
    Drain(mindspore::runtime::Pipeline::Get().frontend_stage());
    Drain(mindspore::runtime::Pipeline::Get().bprop_stage());
    return autograd::GradPostProcess(input_grads, is_tensor_input_, name());
  }

  std::vector<bool> is_float_output_;

 private:
  const mindspore::ops::OpDef &def_;
  py::handle rule_;
  // Arguments, then outputs. Null stands for the next saved tensor.
  ValuePtrList kept_;
  TensorPtrList to_save_;
};

}  // namespace

bool IsRecording(const ValuePtrList &args) {
  if (!mindspore::pynative::GradState::Get().RequiresGrad()) return false;
  Drain(mindspore::runtime::Pipeline::Get().bprop_stage());
  return std::any_of(args.begin(), args.end(), [](const ValuePtr &arg) {
    const auto tensor = arg->cast<TensorPtr>();
    return tensor != nullptr && IsFloatTensor(tensor) && autograd::AutogradContext().NeedGrad(tensor);
  });
}

Recording::Recording(const mindspore::ops::OpDef &def, py::handle rule, const py::tuple &args)
    : def_(def), rule_(rule) {
  const py::tuple plan = rule.attr("prepare")(args);
  args_ = plan[0];
  unread_ = plan[1];
}

void Recording::Finish(const Call &call) const {
  const auto node = autograd::BackwardNode::Create<RuleNode>(def_, rule_);
  TensorPtrList inputs, outputs, indices;
  for (size_t i = 0; i < call.args.size(); ++i) {
    const auto tensor = call.args[i]->cast<TensorPtr>();
    node->is_tensor_input_.push_back(tensor != nullptr);
    node->Keep(call.args[i], tensor != nullptr && !unread_.contains(def_.args_[i].arg_name_));
    if (tensor != nullptr) inputs.push_back(tensor);
  }
  for (size_t i = 0; i < call.outputs.size(); ++i) {
    outputs.push_back(call.outputs[i].tensor());
    node->Keep(outputs[i], !unread_.contains(def_.returns_[i].arg_name_));
    node->is_float_output_.push_back(IsFloatTensor(outputs[i]));
    if (!IsFloatTensor(outputs[i])) indices.push_back(outputs[i]);
    node->outputs_abstract_.push_back(outputs[i]->ToAbstract());
    node->outputs_abstract_[i]->set_value(mindspore::kValueAny);
  }
  // MindSpore lists only the differentiable outputs, but looks one up by its position among all.
  if (!std::is_partitioned(outputs.begin(), outputs.end(), IsFloatTensor)) {
    for (const TensorPtr &output : outputs) ListOutput(*node, output, 0);
  }
  node->Seal();
  node->context_.MarkNonDifferentiable(indices);
  node->SetContextBackwardNode(node);
  const InlineTape tape;
  CppFunctionDoGrad(&node->context_, inputs, &outputs);
}

}  // namespace gnn::pyboost
