#include "infer/func_impl.h"

namespace gnn {

class EdgeRankFuncImpl : public FuncImpl<EdgeRank> {};
REGISTER_SIMPLE_INFER(kNameEdgeRank, EdgeRankFuncImpl)

}  // namespace gnn
