#include "infer/func_impl.h"

namespace gnn {

class MaskedNormFuncImpl : public FuncImpl<MaskedNorm> {};
REGISTER_SIMPLE_INFER(kNameMaskedNorm, MaskedNormFuncImpl)

}  // namespace gnn
