#include "infer/func_impl.h"

namespace gnn {

class PaddedFpsFuncImpl : public FuncImpl<PaddedFps> {};
REGISTER_SIMPLE_INFER(kNamePaddedFps, PaddedFpsFuncImpl)

}  // namespace gnn
