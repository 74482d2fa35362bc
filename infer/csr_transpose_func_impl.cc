#include "infer/func_impl.h"

namespace gnn {

class CsrTransposeFuncImpl : public FuncImpl<CsrTranspose> {};
REGISTER_SIMPLE_INFER(kNameCsrTranspose, CsrTransposeFuncImpl)

}  // namespace gnn
