#include "infer/func_impl.h"

namespace gnn {

class FpsFuncImpl : public FuncImpl<Fps> {};
REGISTER_SIMPLE_INFER(kNameFps, FpsFuncImpl)

}  // namespace gnn
