#include "kernel/common/drawing/walks.h"

#include <cstring>
#include <map>
#include <set>

#include "kernel/common/drawing/negatives.h"
#include "kernel/common/ops/random_walk.h"
#include "tests/cpp/primitives/graph_problem.h"

namespace gnn::test {

static int64_t BitsOf(double value) {
  int64_t bits;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

// One walk at a time, on a map of each row.
struct PlainGraph {
  int64_t End(int64_t edge) const { return ends[edge]; }
  Occurrences Find(const WalkRow &row, int64_t node) { return found[{row.node, node}]; }

  int64_t Step(Random &random, const WalkBias &bias, const WalkRow &before, const WalkRow &row) {
    if (bias.is_even || before.length == 0 || row.length <= 1) return ProposeEdge(random, row);
    for (int64_t i = 0; i < MostProposals(before, row); ++i) {
      if (const int64_t edge = ProposeEdge(random, row); AcceptsEdge(random, *this, bias, before, edge)) return edge;
    }
    return CountedEdge(random, *this, bias, before, row);
  }

  Numbers ends;
  std::map<std::pair<int64_t, int64_t>, Occurrences> found;
};

KERNEL_TEST(RandomWalks, 12) {
  const int64_t nodes = trial.Pick<int64_t>({1, 9, 60}), edges = trial.Pick<int64_t>({0, 20, 900});
  const int64_t walks = trial.IsLarge() ? 1100 : trial.Pick<int64_t>({0, 1, 70});
  const Numbers ptr = trial.Offsets(nodes, edges), start = trial.Keys(walks, nodes);
  PlainGraph graph{trial.Keys(edges, nodes), {}};
  for (int64_t node = 0; node < nodes; ++node) {
    for (int64_t edge = ptr[node]; edge < ptr[node + 1]; ++edge) {
      ++graph.found.try_emplace({node, graph.End(edge)}, Occurrences{0, edge}).first->second.count;
    }
  }
  RandomWalk op;
  op.indptr = trial.Make(trial.IndexType(), {nodes + 1}, ptr);
  op.indices = trial.Make(trial.IndexType(), {edges}, graph.ends);
  op.start = trial.Make(trial.IndexType(), {walks}, start);
  op.seed = trial.Make(trial.IndexType(), {1}, {7});
  op.walk_length = trial.Pick<int64_t>({0, 8, 8});
  op.p_bits = BitsOf(trial.Pick({1.0, 0.01, 1e300}));
  op.q_bits = BitsOf(trial.Pick({1.0, 0.3, 50.0}));
  trial.Run(op, &RandomWalk::out);

  Numbers expected;
  for (int64_t walk = 0; walk < walks; ++walk) {
    Random random(7, walk);
    WalkRow before{};
    expected.push_back(start[walk]);
    for (int64_t step = 0; step < op.walk_length; ++step) {
      const int64_t node = expected.back(), first = ptr[node], end = ptr[node + 1];
      const WalkRow row{node, first, end - first};
      expected.push_back(first == end ? node
                                      : graph.End(graph.Step(random, BiasOf(op.p_bits, op.q_bits), before, row)));
      before = row;
    }
  }
  ExpectEqual("out", op.out, expected);
}

KERNEL_TEST(NegativeSamples, 12) {
  const int64_t nodes = trial.IsLarge() ? trial.Pick<int64_t>({150, 400}) : trial.Pick<int64_t>({1, 9, 70});
  const int64_t edges = trial.IsLarge() ? 12000 : trial.Pick<int64_t>({0, 20, 400});
  const Numbers ends = trial.Keys(2 * edges, nodes);
  NegativeSampling op;
  op.edge_index = trial.Make(trial.IndexType(), {2, edges}, ends);
  op.seed = trial.Make(trial.IndexType(), {1}, {7});
  op.num_nodes = nodes;
  if (trial.OneIn(2)) op.num_targets = nodes + 2;
  op.size = edges + 3;
  trial.Run(op, &NegativeSampling::out);

  const NegativePlan plan = PlanNegatives(op);
  Numbers keys(plan.candidates), expected(2 * *op.size, -1);
  for (int64_t i = 0; i < plan.candidates; ++i) keys[i] = ShuffleKey(7, i);
  const Numbers order = StableOrder(keys);
  std::set<std::pair<int64_t, int64_t>> taken;
  for (int64_t i = 0; i < edges; ++i) taken.emplace(ends[i], ends[edges + i]);
  for (int64_t i = 0, count = 0; i < plan.candidates && count < edges; ++i) {
    const NodePair pair = plan.is_shuffled ? plan.Numbered(order[i]) : plan.Drawn(7, i);
    if (!taken.emplace(pair.source, pair.target).second) continue;
    expected[count] = pair.source;
    expected[*op.size + count++] = pair.target;
  }
  ExpectEqual("out", op.out, expected);
}

}  // namespace gnn::test
