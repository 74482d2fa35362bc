#include "infer/tuple_func_impl.h"

namespace gnn {

class SelectiveSampleFuncImpl : public TupleFuncImpl<SelectiveSample> {};
REGISTER_SIMPLE_INFER(kNameSelectiveSample, SelectiveSampleFuncImpl)

}  // namespace gnn
