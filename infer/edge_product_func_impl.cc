#include "infer/func_impl.h"

namespace gnn {

class EdgeProductFuncImpl : public FuncImpl<EdgeProduct> {};
REGISTER_SIMPLE_INFER(kNameEdgeProduct, EdgeProductFuncImpl)

}  // namespace gnn
