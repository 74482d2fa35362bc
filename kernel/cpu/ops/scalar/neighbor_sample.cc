// Each hop is drawn by all threads. One then numbers a subgraph's nodes, since a node's number is its place among those
// met.
#include <algorithm>
#include <utility>
#include <vector>

#include "kernel/common/drawing/subgraph.h"
#include "kernel/common/system/memory.h"
#include "kernel/cpu/engine/drawing/disjoint_nodes.h"
#include "kernel/cpu/engine/drawing/node_set.h"
#include "kernel/cpu/engine/drawing/run_sample.h"
#include "kernel/cpu/engine/drawing/subgraph.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu {
namespace {

template <class Node>
void AddSeeds(const Indices &seeds, int64_t rows, NodeSet<Node> &nodes) {
  const Buffer<int64_t> numbers(seeds.count);
  for (int64_t i = 0; i < seeds.count; ++i) {
    if ((numbers[i] = seeds[i]) < 0 || numbers[i] >= rows) FailOutOfRange(seeds.Entry(i), rows);
  }
  nodes.Number({numbers.get(), true, seeds.count});
  for (int64_t i = 0; i < seeds.count; ++i) {
    if (numbers[i] != i) FailRepeated(seeds.Entry(i));
  }
}

// One result with an entry for each edge. Its length is known only at the last hop, and earlier ones wait in scratch.
class EdgeColumn {
 public:
  EdgeColumn(const std::string &caller, const SizedArray &result)
      : caller_(caller), result_(result), bytes_(SizeOf(result.dtype)) {}

  // Memory for a hop's entries.
  void *Extend(int64_t count, bool is_last) {
    const int64_t before = std::exchange(total_, AddCounts(total_, count));
    if (!is_last) {
      CheckAllocation(caller_, "an output", {total_}, bytes_);
      return hops_.emplace_back(RawBuffer(count * bytes_), count * bytes_).first.data();
    }
    const Array out = SizeResult(caller_, result_, 0, total_);
    char *next = out.As<char>();
    for (const auto &[hop, bytes] : hops_) next = std::copy_n(static_cast<const char *>(hop.data()), bytes, next);
    hops_.clear();
    PadSample(out, total_);
    return out.As<char>() + before * bytes_;
  }

 private:
  const std::string &caller_;
  const SizedArray &result_;
  const int64_t bytes_;
  int64_t total_ = 0;
  std::vector<std::pair<RawBuffer, int64_t>> hops_;
};

void Store(const Array &counts, int64_t position, int64_t count) { Indices(counts).Write(position, 1, &count); }

class EdgeResults {
 public:
  explicit EdgeResults(const SelectiveSample &op)
      : op_(op), edge_id_(op.caller, op.edge_id), col_(op.caller, op.col), row_(op.caller, op.row) {
    if (HopsOf(op) > 0) return;
    for (EdgeColumn *column : {&edge_id_, &col_, &row_}) column->Extend(0, true);
  }

  // Draws a hop from the nodes that are numbered from `first`, and returns the neighbours, for them to be numbered.
  template <class Hop>
  Indices Draw(int64_t hop, const Hop &sample, int64_t first) {
    const int64_t count = sample.total();
    total_ = AddCounts(total_, count);
    CheckHolds(op_.caller, "indptr", op_.indptr.dtype, total_);
    const bool is_last = hop == HopsOf(op_) - 1;
    const SampledEdges out{edge_id_.Extend(count, is_last), col_.Extend(count, is_last), row_.Extend(count, is_last)};
    sample.Draw(first, op_.indptr.Count() - 2, out);
    Store(op_.edges_per_hop, hop, count);
    return {out.neighbors, op_.indices.dtype == DType::kInt64, count};
  }

 private:
  const SelectiveSample &op_;
  EdgeColumn edge_id_, col_, row_;
  int64_t total_ = 0;
};

template <class Node>
void SampleTogether(const SelectiveSample &op, const SelectedGraph &graph) {
  NodeSet<Node> nodes(graph.rows);
  AddSeeds({op.seeds, op.caller, "seeds"}, graph.rows, nodes);
  Store(op.nodes_per_hop, 0, nodes.count());

  EdgeResults edges(op);
  for (int64_t hop = 0, first = 0; hop < HopsOf(op); ++hop) {
    const Indices frontier = nodes.From(first);
    const Indices neighbors = op.edge_type || op.exclude
                                  ? edges.Draw(hop, RunSample(graph, {frontier, nullptr, nullptr}, hop), first)
                                  : edges.Draw(hop, RowSample(graph, frontier, op.num_neighbors[hop]), first);
    first = nodes.count();
    nodes.Number(neighbors);
    Store(op.nodes_per_hop, hop + 1, nodes.count() - first);
  }

  const Array node_id = SizeResult(op.caller, op.node_id, 0, nodes.count());
  const auto *met = static_cast<const Node *>(nodes.From(0).data);
  Indices(node_id).Visit([&](auto *out) { std::copy_n(met, nodes.count(), out); });
  PadSample(node_id, nodes.count());
}

void SampleApart(const SelectiveSample &op, const SelectedGraph &graph) {
  DisjointNodes nodes(graph, {op.seeds, op.caller, "seeds"});
  Store(op.nodes_per_hop, 0, nodes.count());

  EdgeResults edges(op);
  for (int64_t hop = 0, first = 0; hop < HopsOf(op); ++hop) {
    const RunSample sample(graph, nodes.Newest(), hop);
    const Indices neighbors = edges.Draw(hop, sample, first);
    first = nodes.count();
    nodes.Number(neighbors, sample);
    Store(op.nodes_per_hop, hop + 1, nodes.count() - first);
  }

  const Array node_id = SizeResult(op.caller, op.node_id, 0, nodes.count());
  nodes.Write(Indices(node_id));
  PadSample(node_id, 2 * nodes.count());
}

}  // namespace

void SampleSubgraph(const SelectiveSample &op, Hubs *hubs) {
  const SelectedGraph graph(op, hubs);
  if (op.disjoint) return SampleApart(op, graph);
  graph.rows <= INT32_MAX ? SampleTogether<int32_t>(op, graph) : SampleTogether<int64_t>(op, graph);
}

GNN_SCALAR_KERNEL(SelectiveSample, op) { SampleSubgraph(op, nullptr); }

GNN_SCALAR_KERNEL(NeighborSample, op) { SampleSubgraph(AsSelective(op), nullptr); }

}  // namespace gnn::cpu
