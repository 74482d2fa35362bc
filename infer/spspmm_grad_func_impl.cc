#include "infer/func_impl.h"

namespace gnn {

class SpspmmGradFuncImpl : public FuncImpl<SpspmmGrad> {};
REGISTER_SIMPLE_INFER(kNameSpspmmGrad, SpspmmGradFuncImpl)

}  // namespace gnn
