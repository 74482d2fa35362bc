#include "infer/func_impl.h"

namespace gnn {

class SegmentReduceFuncImpl : public FuncImpl<SegmentReduce> {};
REGISTER_SIMPLE_INFER(kNameSegmentReduce, SegmentReduceFuncImpl)

}  // namespace gnn
