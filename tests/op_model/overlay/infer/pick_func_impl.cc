#include "infer/func_impl.h"

namespace gnn {

class PickFuncImpl : public FuncImpl<Pick> {};
REGISTER_SIMPLE_INFER(kNamePick, PickFuncImpl)

}  // namespace gnn
