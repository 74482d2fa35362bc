#include "kernel/common/ops/gat_attention.h"

#include "infer/rules/graphs.h"

namespace gnn {

void GatAttention::Infer() {
  const Checker check(caller);
  check.Float("x", x);
  check.SameDType("score_src", score_src, "x", x.dtype);
  check.SameDType("score_dst", score_dst, "x", x.dtype);
  if (edge_scale) check.SameDType("edge_scale", *edge_scale, "x", x.dtype);
  const GraphSize graph = CheckGraph(check, indptr, indices);
  check.Rank("x", x, 3, 3);
  const int64_t heads = LengthOf(x, 1);
  check.HasShape("score_src", score_src, {LengthOf(x, 0), heads});
  check.HasShape("score_dst", score_dst, {graph.rows, heads});
  if (edge_scale) check.HasShape("edge_scale", *edge_scale, {graph.edges, heads});
  CheckTransposed(check, *this, indices, LengthOf(x, 0));
  check.Output(out, x.dtype, {graph.rows, heads, LengthOf(x, 2)});
}

}  // namespace gnn
