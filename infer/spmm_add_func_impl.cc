#include "infer/func_impl.h"

namespace gnn {

class SpmmAddFuncImpl : public FuncImpl<SpmmAdd> {};
REGISTER_SIMPLE_INFER(kNameSpmmAdd, SpmmAddFuncImpl)

}  // namespace gnn
