#include "infer/func_impl.h"

namespace gnn {

class NeighborSampleFuncImpl : public FuncImpl<NeighborSample> {};
REGISTER_SIMPLE_INFER(kNameNeighborSample, NeighborSampleFuncImpl)

}  // namespace gnn
