#include "infer/func_impl.h"

namespace gnn {

class NeighborSampleFuncImpl : public FuncImpl<NeighborSample> {
 public:
  using FuncImpl::InferType;

  // Trace capture drops the attributes that Python gave the primitive. Without this one, a CPU graph makes each item
  // of num_neighbors an argument of its own.
  mindspore::TypePtr InferType(const mindspore::PrimitivePtr &primitive, const Abstracts &args) const override {
    if (!primitive->HasAttr("input_real_tuple")) primitive->AddAttr("input_real_tuple", mindspore::MakeValue(true));
    return FuncImpl::InferType(primitive, args);
  }
};
REGISTER_SIMPLE_INFER(kNameNeighborSample, NeighborSampleFuncImpl)

}  // namespace gnn
