#include <set>

#include "kernel/common/ops/sample_neighbors.h"
#include "tests/cpp/primitives/graph_problem.h"

namespace gnn::test {

static const Number *At(const Numbers &numbers, int64_t position) { return numbers.data() + position; }

KERNEL_TEST(SampledNeighbors, 24) {
  const GraphProblem graph(trial);
  auto op = graph.Make<SampleNeighbors>();
  const int64_t count = trial.Pick<int64_t>({0, 1, 50}) * (trial.IsLarge() ? 4 : 1);
  Numbers nodes(count), weights(graph.edges, 1);
  for (Number &node : nodes) node = trial.Below(graph.rows);
  op.nodes = trial.Make(trial.IndexType(), {count}, nodes);
  op.seed = trial.Random(trial.IndexType(), {1});
  op.fanout = trial.Pick<int64_t>({graph.edges > 400 ? 2 : -1, 0, 3, 70});
  op.replace = trial.OneIn(3);
  if (graph.edges <= (trial.IsLarge() ? 9000 : 400) && trial.OneIn(2)) {
    for (Number &weight : weights) weight = trial.Below(4) / 8.0;
    op.weight = trial.Make(trial.FloatType(), {graph.edges}, weights);
  }

  const bool repeats = op.replace && op.fanout != -1;
  Numbers offsets{0};
  for (const Number node : nodes) {
    const int64_t available = std::count_if(At(weights, graph.ptr[node]), At(weights, graph.ptr[node + 1]),
                                            [](Number weight) { return weight > 0; });
    const bool takes_all = op.fanout == -1 || available == 0 || (!repeats && available < op.fanout);
    offsets.push_back(offsets.back() + (takes_all ? available : op.fanout));
  }
  op.size = offsets.back() + trial.Below(70);
  trial.Run(op, &SampleNeighbors::out_indptr, &SampleNeighbors::out_indices, &SampleNeighbors::edge_id);

  ExpectEqual("out_indptr", op.out_indptr, offsets);
  Numbers edges = ValuesOf(op.edge_id);
  for (int64_t i = 0; i < count; ++i) {
    const std::set<Number> row(At(edges, offsets[i]), At(edges, offsets[i + 1]));
    Require(repeats || row.size() == offsets[i + 1] - offsets[i], "an edge was drawn twice");
    for (const Number edge : row) {
      Require(edge >= graph.ptr[nodes[i]] && edge < graph.ptr[nodes[i] + 1] && weights[edge] > 0, "a stray edge");
    }
  }
  edges.resize(offsets.back());
  Numbers neighbors = Taken(graph.column_of, edges);
  edges.resize(*op.size, -1);
  neighbors.resize(*op.size, -1);
  ExpectEqual("edge_id", op.edge_id, edges);
  ExpectEqual("out_indices", op.out_indices, neighbors);

  if (offsets.back() == 0) return;
  op.size = offsets.back() - 1;
  ExpectText(trial.Error(op, &SampleNeighbors::out_indptr, &SampleNeighbors::out_indices, &SampleNeighbors::edge_id),
             "sample_neighbors: there are " + Text(*op.size + 1) + " results");
}

}  // namespace gnn::test
