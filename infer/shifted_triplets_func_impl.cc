#include "infer/func_impl.h"

namespace gnn {

class ShiftedTripletsFuncImpl : public FuncImpl<ShiftedTriplets> {};
REGISTER_SIMPLE_INFER(kNameShiftedTriplets, ShiftedTripletsFuncImpl)

}  // namespace gnn
