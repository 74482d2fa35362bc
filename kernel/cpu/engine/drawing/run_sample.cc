#include "kernel/cpu/engine/drawing/run_sample.h"

#include <algorithm>
#include <utility>

#include "kernel/cpu/engine/drawing/sampler.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {

using drawing::kRowsAtOnce;

SelectedGraph::SelectedGraph(const SelectiveSample &op, Hubs *known)
    // Each time cuts a row elsewhere, and a Hub is of one stretch of edges.
    : SampledGraph(op, TimesOf(op) ? nullptr : known),
      selection(SelectionOf(op, Words{op.num_neighbors.data(), true},
                            [](const Array &array) { return Words{array.data, SizeOf(array.dtype) == 8}; })) {
  RunFinder<Words> finder(selection);
  finder.CheckExcluded();
  Require(finder);
}

void SelectedGraph::Require(const RunFinder<Words> &finder) const {
  if (finder.IsSound()) return;
  const RunFinding finding = finder.finding;
  if (finding.fault == RunFault::kNeighbor) FailOutOfRange(indices.Entry(finding.position), rows);
  FailRun(*indices.caller, finding);
}

namespace drawing {

// The arrays by edge that say whether it may be drawn. Where there is one, it is here twice.
struct Keys {
  explicit Keys(const Selection<Words> &of)
      : first(of.has_types ? of.types : Times(of)), second(of.has_times ? Times(of) : first) {}
  static Words Times(const Selection<Words> &of) { return of.has_times && !of.has_node_times ? of.times : of.indices; }

  GNN_INLINE void Prefetch(int64_t edge) const {
    first.Prefetch(edge);
    if (second.data != first.data) second.Prefetch(edge);
  }

  const Words first, second;
};

template <class T>
struct KeyedSink : Sink<T> {
  Keys keys;
  bool is_checked = false;

  void Put(int64_t edge) {
    if (!is_checked) keys.Prefetch(edge);
    Sink<T>::Put(edge);
  }
};

}  // namespace drawing

RunSample::RunSample(const SelectedGraph &graph, const Frontier &frontier, int64_t hop)
    : graph_(graph),
      frontier_(frontier),
      hop_(hop),
      blocks_((frontier.nodes.count + kRowsAtOnce - 1) / kRowsAtOnce),
      offsets_(frontier.nodes.count + 1) {
  const int64_t count = frontier.nodes.count;
  ParallelRanges(blocks_.size(), 4 * kRowsAtOnce * drawing::kBytesEach, [&](int64_t begin, int64_t end) {
    for (int64_t block = begin; block < end; ++block) {
      Find(block * kRowsAtOnce, std::min((block + 1) * kRowsAtOnce, count), blocks_[block]);
    }
  });
  int64_t total = 0;
  for (int64_t row = 0; row < count; ++row) total = AddCounts(total, std::exchange(offsets_[row], total));
  offsets_[count] = total;
}

// Of a weighted graph.
__attribute__((noinline)) int64_t RunSample::Available(EdgeRun run) const {
  const int64_t span = run.length + run.skips;
  const Hub *hub = run.skips == 0 ? graph_.HubOf(run.first, span) : nullptr;
  int64_t available = hub ? hub->available() : graph_.weights->CountPositive(run.first, span);
  for (int64_t skip = run.first_skip; skip < run.first_skip + run.skips; ++skip) {
    available -= graph_.weights->CountPositive(Read(graph_.selection.exclude, skip), 1);
  }
  return available;
}

// Leaves each row's count in offsets_.
__attribute__((flatten)) void RunSample::Find(int64_t begin, int64_t end, std::vector<Piece> &pieces) {
  constexpr int64_t kAhead = 8;
  const Words indptr{graph_.indptr.data, graph_.indptr.wide};
  const int64_t edges = graph_.indices.count;
  std::pair<int64_t, int64_t> bounds[kRowsAtOnce];
  for (int64_t row = begin; row < end; ++row) {
    const int64_t node = frontier_.nodes[row], first = Read(indptr, node), last = Read(indptr, node + 1);
    if (first < 0 || last < first || last > edges) drawing::FailRow(graph_.indptr, node, edges);
    bounds[row - begin] = {first, last};
  }

  RunFinder<Words> finder(graph_.selection);
  pieces.reserve((end - begin) * (graph_.selection.has_types ? 2 : 1));
  const drawing::Keys keys(graph_.selection);
  for (int64_t row = begin - kAhead; row < end; ++row) {
    if (row + kAhead < end) {
      // All of a short row, and of a long one where a bisection starts.
      const auto [first, last] = bounds[row + kAhead - begin];
      for (int64_t quarter = 0; quarter <= 4; ++quarter) keys.Prefetch(first + (last - first - 1) * quarter / 4);
      keys.Prefetch(std::min(first + kScannedEdges, last - 1));
    }
    if (row < begin) continue;
    indptr.Prefetch(frontier_.nodes[std::min(row + kRowsAtOnce, frontier_.nodes.count - 1)]);
    int64_t total = 0;
    for (finder.Start(hop_, bounds[row - begin].first, bounds[row - begin].second, LimitOf(row)); finder.Next();) {
      const bool replace = graph_.replace && finder.fanout != kTakeAll;
      const int64_t available = graph_.weights ? Available(finder.run) : finder.run.length;
      const int64_t count = SampleCount(available, finder.fanout, replace);
      if (count == 0) continue;
      pieces.push_back(
          {finder.run, &graph_.selection.exclude, row, finder.type, available, count, replace, finder.is_checked});
      total = AddCounts(total, count);
    }
    offsets_[row] = total;
  }
  graph_.Require(finder);
}

template <class T>
void RunSample::DrawBlock(int64_t block, int64_t first_number, T *edges) const {
  const Selection<Words> &selection = graph_.selection;
  drawing::Sampler sampler(graph_);
  drawing::KeyedSink<T> sink{{edges, static_cast<const char *>(graph_.indices.data), graph_.indices.wide ? 8 : 4},
                             drawing::Keys(selection)};
  for (const Piece &piece : blocks_[block]) {
    sink.is_checked = piece.is_checked;
    if (!piece.replace && piece.count == piece.length) {
      for (int64_t i = 0; i < piece.length; ++i) sink.Put(piece.Edge(i));
    } else {
      const Random random = frontier_.subgraphs ? StreamInSubgraph(graph_.seed, frontier_.subgraphs[piece.row],
                                                                   frontier_.nodes[piece.row])
                                                : Random(graph_.seed, first_number + piece.row);
      sampler.Draw(selection.has_types ? random.Part(piece.type) : random, piece, piece.count, piece.replace, sink);
    }
  }

  RunFinder<Words> finder(selection);
  for (const Piece &piece : blocks_[block]) {
    const int64_t limit = LimitOf(piece.row);
    for (int64_t i = 0; !piece.is_checked && i < piece.count; ++i) {
      finder.CheckDrawn(piece, piece.type, limit, edges[i]);
    }
    edges += piece.count;
  }
  graph_.Require(finder);
}

void RunSample::Draw(int64_t first_number, int64_t highest, const SampledEdges &out) const {
  const int64_t count = frontier_.nodes.count, steps_each = 1 + total() / std::max<int64_t>(count, 1);
  ParallelRanges(blocks_.size(), kRowsAtOnce * steps_each * drawing::kBytesEach, [&](int64_t begin, int64_t end) {
    for (int64_t block = begin; block < end; ++block) {
      const int64_t first = block * kRowsAtOnce, last = std::min(first + kRowsAtOnce, count);
      Indices(out.edge_id, graph_.indptr.wide, total()).Visit([&](auto *edges) {
        DrawBlock(block, first_number, edges + OffsetOf(first));
        Indices(out.neighbors, graph_.indices.wide, total()).Visit([&](auto *neighbors) {
          drawing::TakeNeighbors(graph_.indices, highest, edges, OffsetOf(first), OffsetOf(last), neighbors);
        });
      });
      Indices(out.owners, graph_.indices.wide, total()).Visit([&](auto *owners) {
        for (int64_t i = first; i < last; ++i)
          std::fill(owners + OffsetOf(i), owners + OffsetOf(i + 1), first_number + i);
      });
    }
  });
}

}  // namespace gnn::cpu
