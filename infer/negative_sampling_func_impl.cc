#include "infer/func_impl.h"

namespace gnn {

class NegativeSamplingFuncImpl : public FuncImpl<NegativeSampling> {};
REGISTER_SIMPLE_INFER(kNameNegativeSampling, NegativeSamplingFuncImpl)

}  // namespace gnn
