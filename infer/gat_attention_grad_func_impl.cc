#include "infer/func_impl.h"

namespace gnn {

class GatAttentionGradFuncImpl : public FuncImpl<GatAttentionGrad> {};
REGISTER_SIMPLE_INFER(kNameGatAttentionGrad, GatAttentionGradFuncImpl)

}  // namespace gnn
