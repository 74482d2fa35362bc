// GatAttentionGrad, which only Ascend has.
#include <cmath>

#include "kernel/common/ops/gat_attention_grad.h"
#include "tests/cpp/primitives/graph_problem.h"
#include "tests/cpp/primitives/reference.h"

namespace gnn::test {
namespace {

constexpr Number kSlope = 0.25;

GatAttentionGrad RandomGradient(Trial &trial, GraphProblem &graph) {
  graph.features = graph.features > 1024 ? 1024 : trial.OneIn(20) ? 0 : graph.features;
  auto op = graph.Make<GatAttentionGrad>();
  op.negative_slope = kSlope;
  op.x = trial.Random(trial.FloatType(), {graph.columns, graph.heads, graph.features});
  op.grad = trial.Random(op.x.dtype, {graph.rows, graph.heads, graph.features});
  op.score_src = trial.Random(op.x.dtype, {graph.columns, graph.heads}, {-kInf, -kInf, 20000});
  op.score_dst = trial.Random(op.x.dtype, {graph.rows, graph.heads}, {-kInf});
  if (trial.OneIn(2)) op.edge_scale = trial.Random(op.x.dtype, {graph.edges, graph.heads});
  return op;
}

std::string ErrorOf(Trial &trial, GatAttentionGrad &op) {
  return trial.Error(op, &GatAttentionGrad::x_grad, &GatAttentionGrad::src_grad, &GatAttentionGrad::dst_grad);
}

}  // namespace

KERNEL_TEST(AttentionGradients, 50) {
  GraphProblem graph(trial);
  GatAttentionGrad op = RandomGradient(trial, graph);
  if (trial.OneIn(2)) GiveTranspose(trial, graph, op);
  Require(ErrorOf(trial, op).empty(), "good input was refused");

  const Numbers x = ValuesOf(op.x), grad = ValuesOf(op.grad), src = ValuesOf(op.score_src),
                dst = ValuesOf(op.score_dst);
  const Numbers scale = op.edge_scale ? ValuesOf(*op.edge_scale) : Numbers(graph.edges * graph.heads, 1);
  Numbers x_grad(x.size(), 0), src_grad(src.size(), 0), dst_grad(dst.size(), 0);
  for (int64_t i = 0; i < graph.rows * graph.heads; ++i) {
    const int64_t head = i % graph.heads, first = graph.ptr[i / graph.heads], end = graph.ptr[i / graph.heads + 1];
    const auto source = [&](int64_t edge) { return static_cast<int64_t>(graph.column_of[edge]) * graph.heads + head; };
    const auto slope = [&](int64_t edge) { return dst[i] + src[source(edge)] > 0 ? 1 : kSlope; };
    Numbers scores, dots(end - first, 0);
    for (int64_t edge = first; edge < end; ++edge) scores.push_back(slope(edge) * (dst[i] + src[source(edge)]));
    const Numbers logs = LogSoftmax(scores);
    Number mean = 0;
    for (int64_t edge = first; edge < end; ++edge) {
      const Number weight = std::exp(logs[edge - first]), factor = scale[edge * graph.heads + head];
      for (int64_t f = 0; f < graph.features; ++f) {
        dots[edge - first] += factor * grad[i * graph.features + f] * x[source(edge) * graph.features + f];
        x_grad[source(edge) * graph.features + f] += weight * factor * grad[i * graph.features + f];
      }
      mean += weight * dots[edge - first];
    }
    for (int64_t edge = first; edge < end; ++edge) {
      const Number of_score = std::exp(logs[edge - first]) * slope(edge) * (dots[edge - first] - mean);
      src_grad[source(edge)] += of_score, dst_grad[i] += of_score;
    }
  }
  const Number sums = std::sqrt(Number(1 + graph.rows)), dots = 16 * std::sqrt(Number(1 + graph.features));
  ExpectClose("x_grad", op.x_grad, x_grad, 16 * sums);
  ExpectClose("src_grad", op.src_grad, src_grad, dots * sums);
  ExpectClose("dst_grad", op.dst_grad, dst_grad, dots);
}

KERNEL_TEST(AttentionGradientsOfBadGraphs, 12) {
  GraphProblem graph(trial);
  GatAttentionGrad op = RandomGradient(trial, graph);
  const bool is_covered = graph.edges > 0 && graph.ptr.back() - graph.ptr.front() == graph.edges;
  const int64_t fault = is_covered ? trial.Below(3) : 0;
  if (fault == 0) trial.Corrupt(graph.indptr, graph.edges);
  if (fault == 1) trial.Corrupt(graph.indices, graph.columns);
  if (fault == 2) GiveWrongTranspose(trial, graph, op);
  ExpectText(ErrorOf(trial, op), op.caller + (fault == 0 ? ": indptr[" : fault == 1 ? ": indices[" : ": transposed"));
}

}  // namespace gnn::test
