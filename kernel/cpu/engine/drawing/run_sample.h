// Draws a hop of SelectiveSample from the runs that kernel/common/drawing/runs.h finds in some rows.
#pragma once

#include <vector>

#include "kernel/common/drawing/runs.h"
#include "kernel/cpu/engine/drawing/row_sample.h"

namespace gnn::cpu {

// Entries of 4 or 8 bytes, as integers.
struct Words {
  const void *data;
  bool wide;

  // `at` may be outside the array. Inlined, since GCC drops the call of a function that only prefetches.
  GNN_INLINE void Prefetch(int64_t at) const {
    __builtin_prefetch(reinterpret_cast<const void *>(reinterpret_cast<uintptr_t>(data) + at * (wide ? 8 : 4)));
  }
};

inline int64_t Read(const Words &words, int64_t at) {
  return words.wide ? static_cast<const int64_t *>(words.data)[at] : static_cast<const int32_t *>(words.data)[at];
}

struct SelectedGraph : SampledGraph {
  // Checks `exclude`.
  SelectedGraph(const SelectiveSample &op, Hubs *known);

  // Throws what `finder` has found.
  void Require(const RunFinder<Words> &finder) const;

  const Selection<Words> selection;
};

// The nodes that a hop expands. Where subgraphs are disjoint: each one's subgraph, and each subgraph's latest time.
struct Frontier {
  Indices nodes;
  const int64_t *subgraphs, *limits;
};

// As RowSample.
class RunSample {
 public:
  RunSample(const SelectedGraph &graph, const Frontier &frontier, int64_t hop);

  int64_t OffsetOf(int64_t row) const { return offsets_[row]; }
  int64_t total() const { return OffsetOf(frontier_.nodes.count); }
  void Draw(int64_t first_number, int64_t highest, const SampledEdges &out) const;

 private:
  // A run that gives `count` edges. It is a row to the Sampler.
  struct Piece : EdgeRun {
    const Words *exclude;
    int64_t row, type, available, count;
    bool replace, is_checked;

    int64_t Edge(int64_t i) const { return EdgeOf(*this, *exclude, i); }
    const Hub *HubIn(const SampledGraph &graph) const { return skips == 0 ? graph.HubOf(first, length) : nullptr; }
  };

  void Find(int64_t begin, int64_t end, std::vector<Piece> &pieces);
  int64_t Available(EdgeRun run) const;
  template <class T>
  void DrawBlock(int64_t block, int64_t first_number, T *edges) const;
  int64_t LimitOf(int64_t row) const { return frontier_.limits ? frontier_.limits[frontier_.subgraphs[row]] : 0; }

  const SelectedGraph &graph_;
  const Frontier frontier_;
  const int64_t hop_;
  // For each block of rows, the runs that give an edge.
  std::vector<std::vector<Piece>> blocks_;
  const Buffer<int64_t> offsets_;
};

}  // namespace gnn::cpu
