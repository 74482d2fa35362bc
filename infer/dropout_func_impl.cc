#include "infer/func_impl.h"

namespace gnn {

class DropoutFuncImpl : public FuncImpl<Dropout> {};
REGISTER_SIMPLE_INFER(kNameDropout, DropoutFuncImpl)

}  // namespace gnn
