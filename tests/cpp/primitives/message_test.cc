#include "kernel/common/ops/gat_attention.h"
#include "kernel/common/ops/sddmm.h"
#include "kernel/common/ops/spmm.h"
#include "tests/cpp/primitives/graph_problem.h"
#include "tests/cpp/primitives/reference.h"

namespace gnn::test {
namespace {

constexpr Number kSlope = 0.25;

Number Leaky(Number z) { return z > 0 ? z : kSlope * z; }

Spmm RandomSpmm(Trial &trial, const GraphProblem &graph, bool transposed) {
  auto op = graph.Make<Spmm>();
  op.reduce = trial.Pick({Reduce::kSum, Reduce::kMean});
  if (!transposed && trial.OneIn(2)) op.reduce = trial.Pick({Reduce::kMin, Reduce::kMax});
  op.with_arg = IsExtremum(op.reduce) && trial.OneIn(2);
  op.x =
      trial.Random(trial.FloatType(), {transposed ? graph.rows : graph.columns, graph.heads, graph.features}, {kNaN});
  if (!trial.OneIn(3)) {
    Shape shape = {graph.edges, graph.heads, graph.features};
    shape.resize(1 + trial.Below(3));
    op.weight = trial.Random(op.x.dtype, shape);
  }
  if (transposed) op.transpose_to = graph.columns;
  return op;
}

Number WeightOf(const Numbers &weights, const GraphProblem &graph, int64_t edge, int64_t column) {
  if (weights.empty()) return 1;
  const int64_t columns = weights.size() / graph.edges;
  return weights[edge * columns + column / (graph.Width() / columns)];
}

Sddmm RandomSddmm(Trial &trial, const GraphProblem &graph) {
  auto op = graph.Make<Sddmm>();
  op.op = trial.OneIn(2) ? EdgeOp::kDot : static_cast<EdgeOp>(trial.Below(6));
  op.negative_slope = kSlope;
  op.a = trial.Random(trial.FloatType(), {graph.rows, graph.heads, graph.features}, {kNaN, kInf});
  op.b = trial.Random(op.a.dtype, {graph.columns, graph.heads, graph.features});
  Shape out = {graph.edges, graph.heads};
  if (op.op != EdgeOp::kDot) out.push_back(graph.features);
  if (trial.OneIn(2)) op.edge_scale = trial.Random(op.a.dtype, out);
  return op;
}

GatAttention RandomAttention(Trial &trial, const GraphProblem &graph) {
  auto op = graph.Make<GatAttention>();
  op.negative_slope = kSlope;
  op.x = trial.Random(trial.FloatType(), {graph.columns, graph.heads, graph.features});
  op.score_src = trial.Random(op.x.dtype, {graph.columns, graph.heads}, {-kInf, -kInf, 20000});
  op.score_dst = trial.Random(op.x.dtype, {graph.rows, graph.heads}, {-kInf, kNaN});
  if (trial.OneIn(2)) op.edge_scale = trial.Random(op.x.dtype, {graph.edges, graph.heads});
  return op;
}

}  // namespace

KERNEL_TEST(SparseProducts, 40) {
  const GraphProblem graph(trial);
  Spmm op = RandomSpmm(trial, graph, false);
  trial.Run(op, &Spmm::out, &Spmm::arg);

  const Numbers x = ValuesOf(op.x), weights = op.weight ? ValuesOf(*op.weight) : Numbers();
  Numbers out, arg;
  for (int64_t i = 0; i < op.out.Count(); ++i) {
    const int64_t row = i / graph.Width(), column = i % graph.Width();
    Numbers messages;
    for (int64_t edge = graph.ptr[row]; edge < graph.ptr[row + 1]; ++edge) {
      messages.push_back(WeightOf(weights, graph, edge, column) * x[graph.column_of[edge] * graph.Width() + column]);
    }
    const Reduced reduced = ReduceValues(op.reduce, op.x.dtype, messages);
    out.push_back(reduced.value);
    if (op.with_arg) arg.push_back(reduced.winner < 0 ? graph.edges : graph.ptr[row] + reduced.winner);
  }
  ExpectClose("out", op.out, out);
  ExpectEqual("arg", op.arg, arg);
}

KERNEL_TEST(TransposedProducts, 25) {
  const GraphProblem graph(trial);
  Spmm op = RandomSpmm(trial, graph, true);
  if (trial.OneIn(2)) GiveTranspose(trial, graph, op);
  trial.Run(op, &Spmm::out, &Spmm::arg);

  const Numbers x = ValuesOf(op.x), weights = op.weight ? ValuesOf(*op.weight) : Numbers();
  Numbers out(op.out.Count(), 0);
  for (int64_t edge = graph.ptr.front(); edge < graph.ptr.back(); ++edge) {
    const int64_t row = graph.row_of[edge];
    const Number degree = op.reduce == Reduce::kMean ? graph.ptr[row + 1] - graph.ptr[row] : 1;
    for (int64_t column = 0; column < graph.Width(); ++column) {
      out[graph.column_of[edge] * graph.Width() + column] +=
          WeightOf(weights, graph, edge, column) * x[row * graph.Width() + column] / degree;
    }
  }
  ExpectClose("out", op.out, out, 16);
}

KERNEL_TEST(SampledProducts, 40) {
  const GraphProblem graph(trial);
  Sddmm op = RandomSddmm(trial, graph);
  trial.Run(op, &Sddmm::out);

  const Numbers a = ValuesOf(op.a), b = ValuesOf(op.b), scale = op.edge_scale ? ValuesOf(*op.edge_scale) : Numbers();
  Numbers out(op.out.Count(), 0);
  for (int64_t i = graph.ptr.front() * graph.Width(); i < graph.ptr.back() * graph.Width(); ++i) {
    const int64_t edge = i / graph.Width(), column = i % graph.Width();
    const Number u = a[graph.row_of[edge] * graph.Width() + column];
    const Number v = b[graph.column_of[edge] * graph.Width() + column];
    const Number results[] = {u * v, u + v, u - v, u * v, Leaky(u + v), u + v > 0 ? 1 : kSlope};
    out[op.op == EdgeOp::kDot ? i / graph.features : i] += results[static_cast<int>(op.op)];
  }
  for (size_t i = 0; i < scale.size(); ++i) out[i] *= scale[i];
  ExpectClose("out", op.out, out);
}

KERNEL_TEST(Attention, 30) {
  const GraphProblem graph(trial);
  GatAttention op = RandomAttention(trial, graph);
  trial.Run(op, &GatAttention::out);

  const Numbers x = ValuesOf(op.x), sources = ValuesOf(op.score_src), destinations = ValuesOf(op.score_dst);
  const Numbers scale = op.edge_scale ? ValuesOf(*op.edge_scale) : Numbers();
  Numbers out(op.out.Count(), 0);
  for (int64_t i = 0; i < graph.rows * graph.heads; ++i) {
    const int64_t row = i / graph.heads, head = i % graph.heads, first = graph.ptr[row];
    Numbers scores;
    for (int64_t edge = first; edge < graph.ptr[row + 1]; ++edge) {
      scores.push_back(Leaky(destinations[i] + sources[graph.column_of[edge] * graph.heads + head]));
    }
    int64_t edge = first;
    for (const Number log_weight : LogSoftmax(scores)) {
      const Number weight = std::exp(log_weight) * WeightOf(scale, graph, edge, head * graph.features);
      const int64_t from = (graph.column_of[edge++] * graph.heads + head) * graph.features;
      for (int64_t f = 0; f < graph.features; ++f) out[i * graph.features + f] += weight * x[from + f];
    }
  }
  ExpectClose("out", op.out, out, 16);
}

KERNEL_TEST(BadGraphs, 20) {
  const GraphProblem graph(trial);
  Spmm spmm = RandomSpmm(trial, graph, trial.OneIn(2));
  Sddmm sddmm = RandomSddmm(trial, graph);
  GatAttention attention = RandomAttention(trial, graph);
  const bool in_indices = graph.edges > 0 && graph.ptr.back() - graph.ptr.front() == graph.edges && !trial.OneIn(3);
  trial.Corrupt(in_indices ? graph.indices : graph.indptr, in_indices ? graph.columns : graph.edges);
  const std::string name = in_indices ? ": indices[" : ": indptr[";
  Require(trial.Error(spmm, &Spmm::out, &Spmm::arg).find(spmm.caller + name) == 0, "spmm");
  Require(trial.Error(sddmm, &Sddmm::out).find(sddmm.caller + name) == 0, "sddmm");
  Require(trial.Error(attention, &GatAttention::out).find(attention.caller + name) == 0, "attention");
}

KERNEL_TEST(WrongTransposes, 25) {
  const GraphProblem graph(trial);
  if (graph.ptr.back() == graph.ptr.front()) return;
  Spmm op = RandomSpmm(trial, graph, true);
  GiveWrongTranspose(trial, graph, op);
  ExpectText(trial.Error(op, &Spmm::out, &Spmm::arg), "spmm: transposed");
}

}  // namespace gnn::test
