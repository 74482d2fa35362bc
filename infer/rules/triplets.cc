#include "kernel/common/ops/triplets.h"

#include "infer/rules/triplets.h"

namespace gnn {

void Triplets::Infer() { InferTriplets(*this); }

}  // namespace gnn
