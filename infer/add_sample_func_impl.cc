#include "infer/func_impl.h"

namespace gnn {

class AddSampleFuncImpl : public FuncImpl<AddSample> {};
REGISTER_SIMPLE_INFER(kNameAddSample, AddSampleFuncImpl)

}  // namespace gnn
