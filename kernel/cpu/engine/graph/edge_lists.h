// Filters and sorts a list of edges in a pass or a few, where a composition of primitives takes a dozen.
#pragma once

#include <cstdint>
#include <functional>

namespace gnn::cpu {

// A dense [2, count] of int32 or int64. A function here returns false if an end is negative or not below `nodes`.
struct EdgeList {
  const void *data;
  bool is_wide;
  int64_t count, nodes;
};

// Gives the memory for a result of that many edges.
using AllocateEdges = std::function<void *(int64_t)>;

struct EdgeFilter {
  // Null, or for each node whether an edge may have it as that end.
  const bool *sources, *targets;
  bool drops_loops;
  // Then each node gets a new one, after the edges.
  bool adds_loops;
};

// The edges that pass, in order. `mask` says which those are, and may be null only if the filter drops nothing.
bool FilterEdges(const EdgeList &edges, const EdgeFilter &filter, bool *mask, const AllocateEdges &allocate);

struct EdgeOrder {
  bool by_row;
  // Whether each edge's reverse follows the edges.
  bool mirrors;
  bool merges;
};

// A stable sort, which also returns false for more than 2^32 nodes. `order` is null or has an entry for each edge that
// is sorted. It gets where each edge of the result came from or, if equal edges are merged, where each edge went.
bool SortEdges(const EdgeList &edges, const EdgeOrder &how, int64_t *order, const AllocateEdges &allocate);

}  // namespace gnn::cpu
