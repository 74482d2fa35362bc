#include "infer/func_impl.h"

namespace gnn {

class GraclusClusterFuncImpl : public FuncImpl<GraclusCluster> {};
REGISTER_SIMPLE_INFER(kNameGraclusCluster, GraclusClusterFuncImpl)

}  // namespace gnn
