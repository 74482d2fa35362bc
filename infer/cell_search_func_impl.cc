#include "infer/func_impl.h"

namespace gnn {

class CellSearchFuncImpl : public FuncImpl<CellSearch> {};
REGISTER_SIMPLE_INFER(kNameCellSearch, CellSearchFuncImpl)

}  // namespace gnn
