// How a walk takes a step. It is integer code that CPU and AscendC kernels share, so both walk the same.
//
// node2vec (Grover and Leskovec, 2016) weighs an edge by where it ends: back at the node before, at a neighbour of that
// node, or farther off. A step proposes edges evenly and accepts each by its weight. Once that has cost as much as
// counting the edges of each kind, it counts them. Either way it is exact, and no row has to be sorted.
//
// A Graph has `int64_t End(edge)` and `Occurrences Find(row, node)`.
#pragma once

#include <cstdint>

#include "kernel/common/drawing/sampling.h"

namespace gnn {

enum EdgeKind : int32_t { kBackEdge, kNearEdge, kFarEdge, kEdgeKinds };

struct WalkBias {
  bool is_even;
  Magnitude weight[kEdgeKinds];
  // Over the largest weight, times 2^63.
  uint64_t chance[kEdgeKinds];
};

double WalkParameter(int64_t bits);
WalkBias BiasOf(int64_t p_bits, int64_t q_bits);

struct WalkRow {
  int64_t node, first, length;
};

// How many edges of a row end at a node, and the first of them if any does.
struct Occurrences {
  int64_t count, edge;
};

GNN_SHARED inline int64_t ProposeEdge(Random &random, const WalkRow &row) {
  return row.first + random.Below(row.length);
}

// How many proposals may be refused before CountedEdge takes over.
GNN_SHARED inline int64_t MostProposals(const WalkRow &before, const WalkRow &row) {
  return 8 + (before.length < row.length ? before.length : row.length);
}

template <class Graph>
GNN_SHARED inline bool AcceptsEdge(Random &random, Graph &graph, const WalkBias &bias, const WalkRow &before,
                                   int64_t edge) {
  const uint64_t dart = random.Next() >> 1;
  const int64_t end = graph.End(edge);
  if (end == before.node) return dart < bias.chance[kBackEdge];
  const bool if_near = dart < bias.chance[kNearEdge], if_far = dart < bias.chance[kFarEdge];
  return if_near == if_far ? if_near : (graph.Find(before, end).count != 0) == if_near;
}

// Takes 1 from `ticket` for each near edge of `row`, and gives the edge at which it falls below 0, or -1. It goes
// through the shorter row, so a step between a hub and a leaf is quick.
template <class Graph>
GNN_SHARED inline int64_t NearEdge(Graph &graph, const WalkRow &before, const WalkRow &row, int64_t &ticket) {
  const bool is_own = row.length <= before.length;
  const WalkRow &shorter = is_own ? row : before, &longer = is_own ? before : row;
  for (int64_t edge = shorter.first; edge < shorter.first + shorter.length; ++edge) {
    const int64_t end = graph.End(edge);
    if (end == before.node) continue;
    const Occurrences found = graph.Find(longer, end);
    if (found.count == 0 || (!is_own && graph.Find(before, end).edge != edge)) continue;
    if ((ticket -= is_own ? 1 : found.count) < 0) return is_own ? edge : found.edge;
  }
  return -1;
}

// By the total weight of each kind. Only those that occur set the scale, so no p or q rounds them all to 0.
GNN_SHARED inline int32_t DrawKind(Random &random, const WalkBias &bias, const int64_t (&counts)[kEdgeKinds]) {
  Magnitude totals[kEdgeKinds];
  int64_t top = INT32_MIN, tickets[kEdgeKinds], sum = 0;
  for (int32_t kind = 0; kind < kEdgeKinds; ++kind) {
    const Magnitude count = MagnitudeOf(static_cast<uint64_t>(counts[kind]), 0), weight = bias.weight[kind];
    totals[kind] = MagnitudeOf(count.mantissa * weight.mantissa, count.exponent + weight.exponent);
    if (counts[kind] != 0 && totals[kind].exponent > top) top = totals[kind].exponent;
  }
  for (int32_t kind = 0; kind < kEdgeKinds; ++kind) tickets[kind] = sum += Tickets(totals[kind], top, kEdgeKinds);
  const int64_t ticket = random.Below(sum);
  return ticket < tickets[kBackEdge] ? kBackEdge : ticket < tickets[kNearEdge] ? kNearEdge : kFarEdge;
}

template <class Graph>
GNN_SHARED inline int64_t CountedEdge(Random &random, Graph &graph, const WalkBias &bias, const WalkRow &before,
                                      const WalkRow &row) {
  const Occurrences back = graph.Find(row, before.node);
  int64_t far = row.length - back.count;
  NearEdge(graph, before, row, far);
  const int64_t counts[kEdgeKinds] = {back.count, row.length - back.count - far, far};
  const int32_t kind = DrawKind(random, bias, counts);
  if (kind == kBackEdge) return back.edge;
  if (kind == kNearEdge) {
    int64_t ticket = random.Below(counts[kNearEdge]);
    return NearEdge(graph, before, row, ticket);
  }
  for (;;) {
    const int64_t edge = ProposeEdge(random, row), end = graph.End(edge);
    if (end != before.node && graph.Find(before, end).count == 0) return edge;
  }
}

}  // namespace gnn
