#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernel/common/ops/fps.h"
#include "kernel/common/ops/graclus_cluster.h"
#include "kernel/common/ops/grid_cluster.h"
#include "kernel/common/ops/shifted_triplets.h"
#include "kernel/common/ops/triplets.h"
#include "tests/cpp/primitives/trial.h"

namespace gnn::test {

KERNEL_TEST(FarthestPoints, 24) {
  const int64_t points = trial.IsLarge() ? 9000 : trial.Pick<int64_t>({0, 1, 40, 600});
  // The most make a tree larger than the cache.
  const int64_t dims = trial.IsLarge() && trial.seed == 3 ? 120 : trial.Pick<int64_t>({0, 1, 3, 3, 5});
  Fps op;
  op.x = trial.Random(trial.FloatType(), {points, dims});
  Numbers batch(points, 0);
  if (dims < 120 && trial.OneIn(2)) {
    batch = trial.Keys(points, 7);
    std::sort(batch.begin(), batch.end());
    op.batch = trial.Make(trial.IndexType(), {points}, batch);
  }
  op.numerator = 2, op.denominator = 3;
  if (trial.IsLarge() || trial.OneIn(2)) op.count = trial.IsLarge() ? 20 + 300 / (dims + 1) : trial.Below(9);

  const Numbers x = ValuesOf(op.x);
  Numbers expected, nearest(points, HUGE_VAL);
  for (int64_t begin = 0, end = 0; begin < points; begin = end) {
    while (end < points && batch[end] == batch[begin]) ++end;
    int64_t left = op.count ? std::min(*op.count, end - begin) : ((end - begin) * 2 + 2) / 3;
    for (int64_t sample = begin; left > 0; --left) {
      expected.push_back(sample);
      for (int64_t row = begin; row < end; ++row) {
        Number sum = 0;
        for (int64_t axis = 0; axis < dims; ++axis) {
          const Number gap = x[row * dims + axis] - x[sample * dims + axis];
          sum += gap * gap;
        }
        nearest[row] = row == sample ? -1 : std::min(nearest[row], sum);
      }
      sample = std::max_element(nearest.begin() + begin, nearest.begin() + end) - nearest.begin();
    }
  }
  const auto total = static_cast<int64_t>(expected.size());
  op.size = total + trial.Below(70);
  expected.resize(*op.size, -1);
  trial.Run(op, &Fps::out);
  ExpectEqual("out", op.out, expected);

  if (total == 0) return;
  op.size = total - 1;
  ExpectText(trial.Error(op, &Fps::out), "fps: there are " + Text(total) + " results");
}

KERNEL_TEST(VoxelNumbers, 16) {
  const int64_t points = trial.IsLarge() ? 50000 : trial.Pick<int64_t>({1, 2, 700}), dims = 1 + trial.Below(5);
  GridCluster op;
  op.pos = trial.Random(trial.FloatType(), {points, dims});
  op.size = trial.Make(trial.FloatType(), {1}, {0.375});
  const bool has_start = trial.OneIn(2);
  if (has_start) op.start = trial.Make(trial.FloatType(), {dims}, Numbers(dims, -5));
  trial.Run(op, &GridCluster::out);

  const Numbers pos = ValuesOf(op.pos);
  Numbers expected(points, 0);
  Number stride = 1;
  for (int64_t axis = 0; axis < dims; ++axis) {
    Number start = has_start ? -5 : pos[axis], end = pos[axis];
    for (int64_t at = axis; at < points * dims; at += dims)
      start = std::min(start, pos[at]), end = std::max(end, pos[at]);
    for (int64_t row = 0; row < points; ++row)
      expected[row] += std::floor((pos[row * dims + axis] - start) / 0.375) * stride;
    stride *= std::floor((end - start) / 0.375) + 1;
  }
  ExpectEqual("out", op.out, expected);

  op.size = trial.Make(trial.FloatType(), {1}, {-2});
  ExpectText(trial.Error(op, &GridCluster::out), "grid_cluster: size = -2 on axis 0");
}

KERNEL_TEST(HeavyEdgeMatching, 16) {
  const int64_t edges = trial.IsLarge() ? 40000 : trial.Pick<int64_t>({0, 1, 300}), nodes = 1 + trial.Below(edges + 9);
  const Numbers row = trial.Keys(edges, nodes), col = trial.Keys(edges, nodes);
  // Distinct weights leave only one greedy matching.
  Numbers weight(edges);
  std::iota(weight.begin(), weight.end(), -7);
  for (int64_t edge = 1; edge < edges; ++edge) std::swap(weight[edge], weight[trial.Below(edge)]);
  GraclusCluster op;
  op.row = trial.Make(trial.IndexType(), {edges}, row);
  op.col = trial.Make(trial.IndexType(), {edges}, col);
  op.seed = trial.Random(trial.IndexType(), {1});
  op.num_nodes = nodes;
  trial.Run(op, &GraclusCluster::out);
  op.weight = trial.Make(DType::kFloat32, {edges}, weight);
  trial.Run(op, &GraclusCluster::out);

  std::vector<int64_t> order(edges);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int64_t a, int64_t b) { return weight[a] > weight[b]; });
  Numbers expected(nodes);
  std::iota(expected.begin(), expected.end(), 0);
  std::vector<bool> is_matched(nodes);
  for (const int64_t edge : order) {
    const auto [low, high] = std::minmax(row[edge], col[edge]);
    if (low == high || is_matched[low] || is_matched[high]) continue;
    is_matched[low] = is_matched[high] = true;
    expected[high] = low;
  }
  ExpectEqual("out", op.out, expected);

  if (edges == 0) return;
  trial.Corrupt(op.col, nodes);
  ExpectText(trial.Error(op, &GraclusCluster::out), "graclus_cluster: col[");
}

KERNEL_TEST(EdgeTriplets, 16) {
  const int64_t edges = trial.IsLarge() ? 1500 : trial.Pick<int64_t>({0, 1, 150}),
                nodes = trial.Pick<int64_t>({2, 9, 300});
  Triplets op;
  op.ignore_negative = trial.OneIn(2);
  const Numbers ends = op.ignore_negative ? trial.Padded(trial.Keys(2 * edges, nodes)) : trial.Keys(2 * edges, nodes);
  op.edge_index = trial.Make(trial.IndexType(), {2, edges}, ends);
  op.num_nodes = nodes;

  Numbers first, second;
  for (int64_t b = 0; b < edges; ++b) {
    for (int64_t a = 0; a < edges; ++a) {
      const Number k = ends[a], j = ends[b], i = ends[edges + b];
      if (ends[edges + a] == j && k != i && std::min({k, j, i}) >= 0) first.push_back(a), second.push_back(b);
    }
  }
  op.size = first.size() + trial.Below(70);
  first.resize(*op.size, -1);
  second.resize(*op.size, -1);
  first.insert(first.end(), second.begin(), second.end());
  trial.Run(op, &Triplets::out);
  ExpectEqual("out", op.out, first);

  if (edges == 0) return;
  trial.Corrupt(op.edge_index, nodes, op.ignore_negative);
  ExpectText(trial.Error(op, &Triplets::out), "triplets: edge_index[");
}

KERNEL_TEST(TripletsOfImages, 12) {
  const int64_t edges = trial.Pick<int64_t>({0, 20, 300}), nodes = trial.Pick<int64_t>({1, 2, 4});
  const Numbers ends = trial.Keys(2 * edges, nodes);
  Numbers shifts(3 * edges, 0), first, second;
  for (int64_t i = 0; i < 3 * edges; ++i) shifts[i] = trial.OneIn(3) ? trial.Below(3) - 1 : 0;
  for (int64_t b = 0; b < edges; ++b) {
    for (int64_t a = 0; a < edges; ++a) {
      bool turns_back = ends[a] == ends[edges + b];
      for (int d = 0; d < 3; ++d) turns_back &= shifts[3 * a + d] == -shifts[3 * b + d];
      if (ends[edges + a] == ends[b] && !turns_back) first.push_back(a), second.push_back(b);
    }
  }
  ShiftedTriplets op;
  op.caller = "triplets";
  op.edge_index = trial.Make(trial.IndexType(), {2, edges}, ends);
  op.shifts = trial.Make(trial.IndexType(), {edges, 3}, shifts);
  op.num_nodes = nodes;
  op.size = first.size();
  first.insert(first.end(), second.begin(), second.end());
  trial.Run(op, &ShiftedTriplets::out);
  ExpectEqual("out", op.out, first);

  op.shifts.reset();
  if (edges > 0) ExpectText(trial.Error(op, &ShiftedTriplets::out), "triplets: edge_index[:, ");
}

}  // namespace gnn::test
