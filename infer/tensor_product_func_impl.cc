#include "infer/tuple_func_impl.h"

namespace gnn {

class TensorProductFuncImpl : public TupleFuncImpl<TensorProduct> {};
REGISTER_SIMPLE_INFER(kNameTensorProduct, TensorProductFuncImpl)

}  // namespace gnn
