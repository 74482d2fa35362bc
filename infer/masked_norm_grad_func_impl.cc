#include "infer/func_impl.h"

namespace gnn {

class MaskedNormGradFuncImpl : public FuncImpl<MaskedNormGrad> {};
REGISTER_SIMPLE_INFER(kNameMaskedNormGrad, MaskedNormGradFuncImpl)

}  // namespace gnn
