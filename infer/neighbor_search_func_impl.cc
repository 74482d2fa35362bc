#include "infer/func_impl.h"

namespace gnn {

class NeighborSearchFuncImpl : public FuncImpl<NeighborSearch> {};
REGISTER_SIMPLE_INFER(kNameNeighborSearch, NeighborSearchFuncImpl)

}  // namespace gnn
