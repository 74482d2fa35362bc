#include "infer/func_impl.h"

namespace gnn {

class SddmmFuncImpl : public FuncImpl<Sddmm> {};
REGISTER_SIMPLE_INFER(kNameSddmm, SddmmFuncImpl)

}  // namespace gnn
