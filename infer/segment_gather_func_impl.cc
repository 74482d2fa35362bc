#include "infer/func_impl.h"

namespace gnn {

class SegmentGatherFuncImpl : public FuncImpl<SegmentGather> {};
REGISTER_SIMPLE_INFER(kNameSegmentGather, SegmentGatherFuncImpl)

}  // namespace gnn
