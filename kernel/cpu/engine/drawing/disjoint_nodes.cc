#include "kernel/cpu/engine/drawing/disjoint_nodes.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernel/cpu/engine/drawing/node_set.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {

DisjointNodes::DisjointNodes(const SelectedGraph &graph, const Indices &seeds)
    : graph_(graph), seeds_(seeds.count), limits_(seeds_) {
  CheckCount(seeds_);
  Level level{0, std::vector<int64_t>(seeds_ + 1), Buffer<int64_t>(seeds_), Buffer<int64_t>(seeds_)};
  std::iota(level.starts.begin(), level.starts.end(), 0);
  RunFinder<Words> finder(graph.selection);
  for (int64_t i = 0; i < seeds_; ++i) {
    const int64_t node = level.nodes[i] = seeds[i];
    if (node < 0 || node >= graph.rows) FailOutOfRange(seeds.Entry(i), graph.rows);
    level.subgraphs[i] = i;
    limits_[i] = finder.LimitOf(i, node);
  }
  graph.Require(finder);
  levels_.push_back(std::move(level));
}

void DisjointNodes::CheckCount(int64_t count) const {
  CheckHolds(*graph_.indices.caller, "indices", graph_.indices.source->dtype, count);
}

Frontier DisjointNodes::Newest() const {
  const Level &level = levels_.back();
  return {{level.nodes.get(), true, level.starts.back()}, level.subgraphs.get(), limits_.data()};
}

// A subgraph's table is made anew at each hop, where it is small enough for the nearest cache. Until the new nodes of
// all subgraphs are counted, a neighbour that is the subgraph's new node n is held as ~n.
template <class Node>
void DisjointNodes::Meet(Node *neighbors, const RunSample &sample) {
  // In the cache, a collision costs more than clearing a larger table.
  constexpr int64_t kBytesOfEdge = 64, kRoomEach = 3;
  const std::vector<int64_t> &rows = levels_.back().starts;
  const int64_t bytes_each = kBytesOfEdge * (1 + sample.total() / std::max<int64_t>(seeds_, 1));
  const Buffer<Node> met(sample.total());
  Level level{count(), std::vector<int64_t>(seeds_ + 1), {}, {}};
  ParallelRanges(seeds_, bytes_each, [&](int64_t begin, int64_t end) {
    NodeSet<Node> set(graph_.rows);
    std::vector<Node> known, numbers;
    for (int64_t subgraph = begin; subgraph < end; ++subgraph) {
      const int64_t first = sample.OffsetOf(rows[subgraph]), edges = sample.OffsetOf(rows[subgraph + 1]) - first;
      if (edges == 0) continue;
      known.clear();
      numbers.clear();
      for (const Level &earlier : levels_) {
        for (int64_t at = earlier.starts[subgraph]; at < earlier.starts[subgraph + 1]; ++at) {
          known.push_back(earlier.nodes[at]);
          numbers.push_back(earlier.first + at);
        }
      }
      const auto old = static_cast<int64_t>(known.size());
      set.Clear(kRoomEach * (old + edges));
      set.Number({known.data(), sizeof(Node) == 8, old});
      set.Number({neighbors + first, sizeof(Node) == 8, edges});
      const int64_t added = level.starts[subgraph + 1] = set.count() - old;
      std::copy_n(static_cast<const Node *>(set.From(old).data), added, met.get() + first);
      numbers.resize(old + added);
      for (int64_t n = 0; n < added; ++n) numbers[old + n] = ~n;
      for (int64_t edge = first; edge < first + edges; ++edge) neighbors[edge] = numbers[neighbors[edge]];
    }
  });

  std::partial_sum(level.starts.begin(), level.starts.end(), level.starts.begin());
  CheckCount(level.first + level.starts.back());
  level.nodes = Buffer<int64_t>(level.starts.back());
  level.subgraphs = Buffer<int64_t>(level.starts.back());
  ParallelRanges(seeds_, bytes_each, [&](int64_t begin, int64_t end) {
    for (int64_t subgraph = begin; subgraph < end; ++subgraph) {
      const int64_t first = sample.OffsetOf(rows[subgraph]), last = sample.OffsetOf(rows[subgraph + 1]);
      const int64_t start = level.starts[subgraph], added = level.starts[subgraph + 1] - start;
      std::copy_n(met.get() + first, added, level.nodes.get() + start);
      std::fill_n(level.subgraphs.get() + start, added, subgraph);
      const auto before = static_cast<Node>(level.first + start - 1);
      for (int64_t edge = first; edge < last; ++edge) {
        const Node held = neighbors[edge];
        neighbors[edge] = std::max<Node>(held, 0) + (held < 0) * (before - held);
      }
    }
  });
  levels_.push_back(std::move(level));
}

void DisjointNodes::Number(const Indices &neighbors, const RunSample &sample) {
  neighbors.Visit([&](auto *values) { Meet(values, sample); });
}

void DisjointNodes::Write(const Indices &pairs) const {
  for (const Level &level : levels_) {
    ParallelRanges(level.starts.back(), 4 * sizeof(int64_t), [&](int64_t begin, int64_t end) {
      pairs.Visit([&](auto *out) {
        for (int64_t at = begin; at < end; ++at) {
          out[2 * (level.first + at)] = level.subgraphs[at];
          out[2 * (level.first + at) + 1] = level.nodes[at];
        }
      });
    });
  }
}

}  // namespace gnn::cpu
