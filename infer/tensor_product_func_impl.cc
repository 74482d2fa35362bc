#include "infer/func_impl.h"

namespace gnn {

class TensorProductFuncImpl : public FuncImpl<TensorProduct> {};
REGISTER_SIMPLE_INFER(kNameTensorProduct, TensorProductFuncImpl)

}  // namespace gnn
