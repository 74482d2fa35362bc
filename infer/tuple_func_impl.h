// The infer of a primitive that takes a tuple.
#pragma once

#include "infer/func_impl.h"

namespace gnn {

template <class Op>
class TupleFuncImpl : public FuncImpl<Op> {
 public:
  using FuncImpl<Op>::InferType;
  using typename FuncImpl<Op>::Abstracts;

  // Trace capture drops the attributes that Python gave the primitive. Without this one, a CPU graph makes each item
  // of the tuple an argument of its own.
  mindspore::TypePtr InferType(const mindspore::PrimitivePtr &primitive, const Abstracts &args) const override {
    if (!primitive->HasAttr("input_real_tuple")) primitive->AddAttr("input_real_tuple", mindspore::MakeValue(true));
    return FuncImpl<Op>::InferType(primitive, args);
  }
};

}  // namespace gnn
