#include "infer/func_impl.h"

namespace gnn {

class GatAttentionFuncImpl : public FuncImpl<GatAttention> {};
REGISTER_SIMPLE_INFER(kNameGatAttention, GatAttentionFuncImpl)

}  // namespace gnn
