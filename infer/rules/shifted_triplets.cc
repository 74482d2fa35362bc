#include "kernel/common/ops/shifted_triplets.h"

#include "infer/rules/triplets.h"

namespace gnn {

void ShiftedTriplets::Infer() {
  InferTriplets(*this);
  if (!shifts) return;
  const Checker check(caller);
  check.Index("shifts", *shifts);
  check.HasShape("shifts", *shifts, {LengthOf(edge_index, 1), 3});
}

}  // namespace gnn
