#include "infer/func_impl.h"

namespace gnn {

class BiasReluFuncImpl : public FuncImpl<BiasRelu> {};
REGISTER_SIMPLE_INFER(kNameBiasRelu, BiasReluFuncImpl)

}  // namespace gnn
