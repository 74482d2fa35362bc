#include "infer/func_impl.h"

namespace gnn {

class GridClusterFuncImpl : public FuncImpl<GridCluster> {};
REGISTER_SIMPLE_INFER(kNameGridCluster, GridClusterFuncImpl)

}  // namespace gnn
