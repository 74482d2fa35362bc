#include "infer/tuple_func_impl.h"

namespace gnn {

class NeighborSampleFuncImpl : public TupleFuncImpl<NeighborSample> {};
REGISTER_SIMPLE_INFER(kNameNeighborSample, NeighborSampleFuncImpl)

}  // namespace gnn
