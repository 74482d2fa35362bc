#include <map>
#include <set>

#include "kernel/common/ops/neighbor_sample.h"
#include "tests/cpp/primitives/trial.h"

namespace gnn::test {

KERNEL_TEST(SampledHops, 16) {
  using Op = NeighborSample;
  const int64_t nodes = trial.IsLarge() ? 20000 : trial.Pick<int64_t>({1, 9, 300}), edges = nodes * trial.Below(6);
  const Numbers ptr = trial.Offsets(nodes, edges), neighbors = trial.Keys(edges, nodes);
  Numbers met;
  std::map<Number, int64_t> numbers;
  const auto meet = [&](Number node) {
    if (numbers.emplace(node, met.size()).second) met.push_back(node);
    return numbers[node];
  };
  for (const Number node : trial.Keys(nodes / 2 + trial.Below(2), nodes)) meet(node);

  Op op;
  op.indptr = trial.Make(trial.IndexType(), {nodes + 1}, ptr);
  op.indices = trial.Make(trial.IndexType(), {edges}, neighbors);
  op.seeds = trial.Make(trial.IndexType(), {static_cast<int64_t>(met.size())}, met);
  op.seed = trial.Random(trial.IndexType(), {1});
  for (int64_t hop = trial.Below(4); hop > 0; --hop) op.num_neighbors.push_back(trial.Pick<int64_t>({-1, 1, 3}));
  op.replace = trial.OneIn(3);
  op.node_size = nodes + trial.Below(9);
  op.edge_size = edges + 3 * nodes;
  const auto error = [&] {
    return trial.Error(op, &Op::row, &Op::col, &Op::node_id, &Op::edge_id, &Op::nodes_per_hop, &Op::edges_per_hop);
  };
  Require(error().empty(), "good input was refused");

  // All else follows from the edges that were drawn.
  const Numbers edge_id = ValuesOf(op.edge_id);
  Numbers row, col, nodes_per_hop{static_cast<Number>(met.size())}, edges_per_hop;
  size_t number = 0;
  for (const int64_t fanout : op.num_neighbors) {
    const size_t known = met.size(), before = row.size();
    for (const bool repeats = op.replace && fanout != -1; number < known; ++number) {
      const int64_t first = ptr[met[number]], length = ptr[met[number] + 1] - first;
      std::set<Number> drawn;
      for (int64_t left = fanout == -1 || length == 0 || (!repeats && length < fanout) ? length : fanout; left-- > 0;) {
        const Number edge = edge_id[row.size()];
        Require(edge >= first && edge < first + length && (drawn.insert(edge).second || repeats), "a stray edge");
        row.push_back(number);
        col.push_back(meet(neighbors[edge]));
      }
    }
    nodes_per_hop.push_back(met.size() - known);
    edges_per_hop.push_back(row.size() - before);
  }
  const auto padded = [](Numbers values, int64_t size) { return values.resize(size, -1), values; };
  ExpectEqual("row", op.row, padded(row, *op.edge_size));
  ExpectEqual("col", op.col, padded(col, *op.edge_size));
  ExpectEqual("node_id", op.node_id, padded(met, *op.node_size));
  ExpectEqual("nodes_per_hop", op.nodes_per_hop, nodes_per_hop);
  ExpectEqual("edges_per_hop", op.edges_per_hop, edges_per_hop);

  if (met.empty()) return;
  op.node_size = met.size() - 1;
  ExpectText(error(), "neighbor_sample: there are " + Text(met.size()) + " results");
  trial.Corrupt(op.seeds, nodes);
  ExpectText(error(), "neighbor_sample: seeds[");
}

}  // namespace gnn::test
