#include "kernel/common/ops/spmm.h"

#include <algorithm>

#include "infer/rules/graphs.h"

namespace gnn {

void Spmm::Infer() {
  const Checker check(caller);
  check.Float("x", x);
  if (weight) check.SameDType("weight", *weight, "x", x.dtype);
  const GraphSize graph = CheckGraph(check, indptr, indices);
  check.Rank("x", x, 2, 3);
  check.Enum("reduce", reduce, Reduce::kMax);
  check.Require(reduce != Reduce::kMul, "reduce must be sum, mean, min or max, got mul");
  check.Require(!with_arg || IsExtremum(reduce), "only min and max have an arg");
  if (with_arg) check.Holds("indptr", indptr.dtype, graph.edges);
  if (weight && weight->HasRank()) {
    Shape by_edge = x.HasRank() ? x.shape : Shape(3, kAnyLength);
    by_edge.resize(std::clamp<size_t>(weight->shape.size(), 1, by_edge.size()));
    check.HasShape("weight", *weight, WithLength(by_edge, 0, graph.edges));
  }
  if (transpose_to) {
    check.Size("transpose_to", *transpose_to);
    check.Require(!IsExtremum(reduce), "only sum and mean have a transpose");
    check.HasShape("x", x, WithLength(x.shape, 0, graph.rows));
  }
  const bool has_weights = HasTransposedWeight(*this);
  CheckTransposed(check, *this, indices, transpose_to ? AsLength(*transpose_to) : LengthOf(x, 0), !has_weights);
  if (has_weights) {
    check.SameDType("transposed[2]", *t_perm, "x", x.dtype);
    if (weight->HasRank()) check.HasShape("transposed[2]", *t_perm, weight->shape);
  }

  Shape shape = WithLength(x.shape, 0, transpose_to ? AsLength(*transpose_to) : graph.rows);
  check.Output(arg, indptr.dtype, with_arg ? shape : Shape{0});
  check.Output(out, x.dtype, std::move(shape));
}

}  // namespace gnn
