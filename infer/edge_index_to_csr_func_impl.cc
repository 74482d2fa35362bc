#include "infer/func_impl.h"

namespace gnn {

class EdgeIndexToCsrFuncImpl : public FuncImpl<EdgeIndexToCsr> {};
REGISTER_SIMPLE_INFER(kNameEdgeIndexToCsr, EdgeIndexToCsrFuncImpl)

}  // namespace gnn
