#include "infer/func_impl.h"

namespace gnn {

class IndexSizeFuncImpl : public FuncImpl<IndexSize> {};
REGISTER_SIMPLE_INFER(kNameIndexSize, IndexSizeFuncImpl)

}  // namespace gnn
