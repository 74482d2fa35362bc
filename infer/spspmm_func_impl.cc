#include "infer/func_impl.h"

namespace gnn {

class SpspmmFuncImpl : public FuncImpl<Spspmm> {};
REGISTER_SIMPLE_INFER(kNameSpspmm, SpspmmFuncImpl)

}  // namespace gnn
