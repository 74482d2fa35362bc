#include "infer/func_impl.h"

namespace gnn {

class TripletsFuncImpl : public FuncImpl<Triplets> {};
REGISTER_SIMPLE_INFER(kNameTriplets, TripletsFuncImpl)

}  // namespace gnn
