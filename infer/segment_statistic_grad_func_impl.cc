#include "infer/func_impl.h"

namespace gnn {

class SegmentStatisticGradFuncImpl : public FuncImpl<SegmentStatisticGrad> {};
REGISTER_SIMPLE_INFER(kNameSegmentStatisticGrad, SegmentStatisticGradFuncImpl)

}  // namespace gnn
