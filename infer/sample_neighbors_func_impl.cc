#include "infer/func_impl.h"

namespace gnn {

class SampleNeighborsFuncImpl : public FuncImpl<SampleNeighbors> {};
REGISTER_SIMPLE_INFER(kNameSampleNeighbors, SampleNeighborsFuncImpl)

}  // namespace gnn
