#include "kernel/common/ops/selective_sample.h"

#include <algorithm>
#include <map>

#include "tests/cpp/primitives/trial.h"

namespace gnn::test {

// Taking the latest edges of each type leaves nothing to chance.
KERNEL_TEST(LatestHops, 12) {
  using Op = SelectiveSample;
  const int64_t nodes = trial.Pick<int64_t>({1, 9, 300}), edges = trial.Pick<int64_t>({0, 40, 900});
  const int64_t seeds = trial.IsLarge() ? 3000 : trial.Below(12), hops = trial.Below(3);
  const Numbers ptr = trial.Offsets(nodes, edges), neighbors = trial.Keys(edges, nodes);
  const Numbers starts = trial.Keys(seeds, nodes), limits = trial.Keys(seeds, 50);
  Numbers keys = trial.Keys(edges, 100), types, times, excluded;
  for (int64_t node = 0; node < nodes; ++node) {
    std::sort(keys.begin() + static_cast<int64_t>(ptr[node]), keys.begin() + static_cast<int64_t>(ptr[node + 1]));
  }
  for (int64_t edge = 0; edge < edges; ++edge) {
    types.push_back(keys[edge] >= 50);
    times.push_back(keys[edge] - 50 * types.back());
    if (trial.OneIn(5)) excluded.push_back(edge);
  }

  Op op;
  op.indptr = trial.Make(trial.IndexType(), {nodes + 1}, ptr);
  op.indices = trial.Make(trial.IndexType(), {edges}, neighbors);
  op.seeds = trial.Make(trial.IndexType(), {seeds}, starts);
  op.seed = trial.Random(trial.IndexType(), {1});
  const DType time_type = trial.OneIn(2) ? DType::kFloat32 : trial.IndexType();
  op.edge_type = trial.Make(trial.IndexType(), {edges}, types);
  op.edge_time = trial.Make(time_type, {edges}, times);
  op.seed_time = trial.Make(time_type, {seeds}, limits);
  op.exclude = trial.Make(trial.IndexType(), {static_cast<int64_t>(excluded.size())}, excluded);
  op.num_types = 2;
  for (int64_t i = 0; i < 2 * hops; ++i) op.num_neighbors.push_back(trial.Below(4));
  op.disjoint = op.takes_last = true;

  Numbers row, col, pairs, edge_id;
  std::map<std::pair<Number, Number>, int64_t> numbers;
  const auto meet = [&](Number subgraph, Number node) {
    if (numbers.emplace(std::pair(subgraph, node), numbers.size()).second) pairs.insert(pairs.end(), {subgraph, node});
    return numbers[{subgraph, node}];
  };
  for (int64_t i = 0; i < seeds; ++i) meet(i, starts[i]);
  for (int64_t hop = 0, number = 0; hop < hops; ++hop) {
    for (const auto known = static_cast<int64_t>(numbers.size()); number < known; ++number) {
      const Number subgraph = pairs[2 * number], node = pairs[2 * number + 1];
      Numbers latest;
      int64_t left[] = {op.num_neighbors[2 * hop], op.num_neighbors[2 * hop + 1]};
      for (Number edge = ptr[node + 1] - 1; edge >= ptr[node]; --edge) {
        if (times[edge] > limits[subgraph] || std::binary_search(excluded.begin(), excluded.end(), edge)) continue;
        if (left[types[edge] > 0]-- > 0) latest.insert(latest.begin(), edge);
      }
      for (const Number edge : latest) {
        row.push_back(number);
        col.push_back(meet(subgraph, neighbors[edge]));
        edge_id.push_back(edge);
      }
    }
  }

  op.node_size = numbers.size() + trial.Below(3);
  op.edge_size = row.size() + trial.Below(3);
  const auto error = [&] {
    return trial.Error(op, &Op::row, &Op::col, &Op::node_id, &Op::edge_id, &Op::nodes_per_hop, &Op::edges_per_hop);
  };
  Require(error().empty(), "good input was refused");
  const auto padded = [](Numbers values, int64_t size) { return values.resize(size, -1), values; };
  ExpectEqual("row", op.row, padded(row, *op.edge_size));
  ExpectEqual("col", op.col, padded(col, *op.edge_size));
  ExpectEqual("node_id", op.node_id, padded(pairs, 2 * *op.node_size));
  ExpectEqual("edge_id", op.edge_id, padded(edge_id, *op.edge_size));

  if (seeds == 0) return;
  trial.Corrupt(op.seeds, nodes);
  ExpectText(error(), "selective_sample: seeds[");
}

}  // namespace gnn::test
