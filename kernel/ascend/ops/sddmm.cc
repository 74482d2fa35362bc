#include "kernel/common/ops/sddmm.h"

#include "kernel/ascend/stages/check.h"
#include "kernel/ascend/stages/dot.h"
#include "kernel/ascend/stages/spread.h"

namespace gnn::ascend {

namespace {

void EnqueueDot(const Sddmm &op, const Segments &graph, Job &job) {
  const int64_t heads = Product(op.out.shape, 1, op.out.Rank()), features = op.a.shape.back();
  Dot dot{};
  dot.graph = graph;
  dot.indices = IndexOf(op.indices);
  dot.heads = heads;
  dot.a = MatrixOf(op.a, op.a.shape[0] * heads, 1, features);
  dot.b = MatrixOf(op.b, op.b.shape[0] * heads, 1, features);
  if (op.edge_scale) dot.scale = MatrixOf(*op.edge_scale, 1, 1, op.out.Count());
  dot.out = MatrixOf(op.out, 1, 1, op.out.Count());
  Enqueue(dot, job);
}

Formula FormulaOf(EdgeOp op) {
  if (op == EdgeOp::kAdd) return Formula::kAdd;
  if (op == EdgeOp::kSub) return Formula::kSub;
  if (op == EdgeOp::kMul) return Formula::kMul;
  return op == EdgeOp::kLeakyAdd ? Formula::kLeakyAdd : Formula::kLeakySlope;
}

}  // namespace

void Enqueue(const Sddmm &op, Job &job) {
  job.RequireDType("a", op.a);
  const Segments graph = CheckGraph(job, op.indptr, op.indices, op.b.shape[0]);
  if (op.op == EdgeOp::kDot) return EnqueueDot(op, graph, job);

  Spread spread{};
  spread.formula = FormulaOf(op.op);
  spread.segments = graph;
  spread.neighbours = IndexOf(op.indices);
  AddOperand(spread, MatrixOf(op.a), By::kSegment);
  AddOperand(spread, MatrixOf(op.b), By::kNeighbour);
  spread.scale = MatrixOf(op.edge_scale);
  spread.negative_slope = static_cast<float>(op.negative_slope);
  spread.out = MatrixOf(op.out);
  Enqueue(spread, job);
}

GNN_ASCEND_OP(Sddmm);

}  // namespace gnn::ascend
