#include "infer/func_impl.h"

namespace gnn {

class PeriodicSearchFuncImpl : public FuncImpl<PeriodicSearch> {};
REGISTER_SIMPLE_INFER(kNamePeriodicSearch, PeriodicSearchFuncImpl)

}  // namespace gnn
