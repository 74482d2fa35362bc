#include "kernel/common/ops/sddmm.h"

#include "infer/rules/graphs.h"

namespace gnn {

void Sddmm::Infer() {
  const Checker check(caller);
  check.Float("a", a);
  check.SameDType("b", b, "a", a.dtype);
  if (edge_scale) check.SameDType("edge_scale", *edge_scale, "a", a.dtype);
  const GraphSize graph = CheckGraph(check, indptr, indices);
  check.Enum("op", op, EdgeOp::kLeakySlope);
  check.Rank("a", a, op == EdgeOp::kDot ? 2 : 1, kNoLimit);
  check.Rank("b", b, op == EdgeOp::kDot ? 2 : 1, kNoLimit);
  check.HasShape("a", a, WithLength(a.shape, 0, graph.rows));
  Shape shape = WithLength(check.HasShape("b", b, WithLength(a.shape, 0, LengthOf(b, 0))), 0, graph.edges);
  CheckTransposed(check, *this, indices, LengthOf(b, 0));

  if (op == EdgeOp::kDot && shape[0] != kAnyRank) shape.pop_back();
  if (edge_scale) shape = check.HasShape("edge_scale", *edge_scale, shape);
  check.Output(out, a.dtype, std::move(shape));
}

}  // namespace gnn
