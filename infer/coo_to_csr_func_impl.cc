#include "infer/func_impl.h"

namespace gnn {

class CooToCsrFuncImpl : public FuncImpl<CooToCsr> {};
REGISTER_SIMPLE_INFER(kNameCooToCsr, CooToCsrFuncImpl)

}  // namespace gnn
