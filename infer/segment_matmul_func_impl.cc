#include "infer/func_impl.h"

namespace gnn {

class SegmentMatmulFuncImpl : public FuncImpl<SegmentMatmul> {};
REGISTER_SIMPLE_INFER(kNameSegmentMatmul, SegmentMatmulFuncImpl)

}  // namespace gnn
