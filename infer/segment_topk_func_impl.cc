#include "infer/func_impl.h"

namespace gnn {

class SegmentTopkFuncImpl : public FuncImpl<SegmentTopk> {};
REGISTER_SIMPLE_INFER(kNameSegmentTopk, SegmentTopkFuncImpl)

}  // namespace gnn
