#include "infer/func_impl.h"

namespace gnn {

class RandomWalkFuncImpl : public FuncImpl<RandomWalk> {};
REGISTER_SIMPLE_INFER(kNameRandomWalk, RandomWalkFuncImpl)

}  // namespace gnn
