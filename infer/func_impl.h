// MindSpore's four infer entry points, all answered by the op's one shape rule, Op::Infer in infer/rules.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "include/runtime/hardware_abstract/kernel_base/kernel_tensor.h"
#include "infer/arguments.h"
#include "ops/op_def.h"
#include "ops/ops_func_impl/simple_infer.h"

namespace gnn {

template <class Op>
class FuncImpl : public mindspore::ops::OpFuncImpl {
 public:
  using Abstracts = std::vector<mindspore::AbstractBasePtr>;
  using mindspore::ops::OpFuncImpl::InferShape;
  using mindspore::ops::OpFuncImpl::InferType;

  mindspore::BaseShapePtr InferShape(const mindspore::PrimitivePtr &, const Abstracts &args) const override {
    Op op = Inferred(args);
    // A running graph allocates what this says before the launch, in which the kernel replaces it.
    if (args[0]->isa<mindspore::kernel::KernelTensor>()) {
      ForEachOpenOutput(op,
                        [](Array &out, size_t) { std::replace(out.shape.begin(), out.shape.end(), kAnyLength, 1L); });
    }
    mindspore::abstract::BaseShapePtrList shapes;
    for (const Array *out : OpTraits<Op>::Outputs(op)) {
      shapes.push_back(std::make_shared<mindspore::abstract::TensorShape>(out->shape));
    }
    return shapes.size() == 1 ? shapes[0] : std::make_shared<mindspore::abstract::TupleShape>(shapes);
  }

  mindspore::TypePtr InferType(const mindspore::PrimitivePtr &, const Abstracts &args) const override {
    Op op = Inferred(args);
    mindspore::TypePtrList types;
    for (const Array *out : OpTraits<Op>::Outputs(op)) {
      types.push_back(std::make_shared<mindspore::TensorType>(mindspore::TypeIdToType(ToTypeId(out->dtype))));
    }
    return types.size() == 1 ? types[0] : std::make_shared<mindspore::Tuple>(types);
  }

  ShapeArray InferShape(const mindspore::PrimitivePtr &, const mindspore::ValuePtrList &args) const override {
    Op op = Inferred(args);
    ShapeArray shapes;
    for (Array *out : OpTraits<Op>::Outputs(op)) shapes.push_back(std::move(out->shape));
    return shapes;
  }

  mindspore::TypePtrList InferType(const mindspore::PrimitivePtr &,
                                   const mindspore::ValuePtrList &args) const override {
    Op op = Inferred(args);
    mindspore::TypePtrList types;
    for (const Array *out : OpTraits<Op>::Outputs(op)) types.push_back(mindspore::TypeIdToType(ToTypeId(out->dtype)));
    return types;
  }

 private:
  static Op Inferred(const Abstracts &args) {
    return WithMindSporeErrors([&] { return Inferred(ReadArguments<Op, FromAbstracts>(args)); });
  }

  // Only the eager binding calls this overload, and it translates gnn::Error without MindSpore's C++ stack trace.
  static Op Inferred(const mindspore::ValuePtrList &args) { return Inferred(ReadArguments<Op, FromValues>(args)); }

  static Op Inferred(Op op) {
    op.Infer();
    const bool *is_differentiable = OpTraits<Op>::kIsDifferentiable;
    for (const Array *out : OpTraits<Op>::Outputs(op)) {
      if (*is_differentiable++ || !IsFloat(out->dtype)) continue;
      FailType(op.caller, "the op_def of ", OpTraits<Op>::kName, " must declare each float result differentiable");
    }
    return op;
  }
};

}  // namespace gnn
