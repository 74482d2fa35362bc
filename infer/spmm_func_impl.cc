#include "infer/func_impl.h"

namespace gnn {

class SpmmFuncImpl : public FuncImpl<Spmm> {};
REGISTER_SIMPLE_INFER(kNameSpmm, SpmmFuncImpl)

}  // namespace gnn
