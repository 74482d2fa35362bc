#include "infer/func_impl.h"

namespace gnn {

class DenseProductFuncImpl : public FuncImpl<DenseProduct> {};
REGISTER_SIMPLE_INFER(kNameDenseProduct, DenseProductFuncImpl)

}  // namespace gnn
