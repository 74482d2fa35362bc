// The nodes of a sample in which each seed has a subgraph. They are numbered by hop, and within one by subgraph.
#pragma once

#include <vector>

#include "kernel/cpu/engine/drawing/run_sample.h"

namespace gnn::cpu {

class DisjointNodes {
 public:
  DisjointNodes(const SelectedGraph &graph, const Indices &seeds);

  int64_t count() const { return levels_.back().first + levels_.back().starts.back(); }
  Frontier Newest() const;

  // Replaces each neighbour that `sample` drew from Newest() by its number, and adds those that are new.
  void Number(const Indices &neighbors, const RunSample &sample);
  // For each node, its subgraph and then itself.
  void Write(const Indices &pairs) const;

 private:
  // What one hop met first. Subgraph s has nodes[starts[s]] to below nodes[starts[s + 1]].
  struct Level {
    int64_t first;
    std::vector<int64_t> starts;
    Buffer<int64_t> nodes, subgraphs;
  };

  template <class Node>
  void Meet(Node *neighbors, const RunSample &sample);
  void CheckCount(int64_t count) const;

  const SelectedGraph &graph_;
  const int64_t seeds_;
  std::vector<int64_t> limits_;
  std::vector<Level> levels_;
};

}  // namespace gnn::cpu
