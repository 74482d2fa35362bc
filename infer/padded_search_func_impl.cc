#include "infer/func_impl.h"

namespace gnn {

class PaddedSearchFuncImpl : public FuncImpl<PaddedSearch> {};
REGISTER_SIMPLE_INFER(kNamePaddedSearch, PaddedSearchFuncImpl)

}  // namespace gnn
