#include "infer/func_impl.h"

namespace gnn {

class SegmentStatisticFuncImpl : public FuncImpl<SegmentStatistic> {};
REGISTER_SIMPLE_INFER(kNameSegmentStatistic, SegmentStatisticFuncImpl)

}  // namespace gnn
