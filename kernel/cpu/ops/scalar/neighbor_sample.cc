// Each hop is drawn by all threads. One then numbers its nodes, since a node's number is its place among those met.
#include "kernel/common/ops/neighbor_sample.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "kernel/common/drawing/sampling.h"
#include "kernel/common/system/memory.h"
#include "kernel/cpu/engine/drawing/row_sample.h"
#include "kernel/cpu/engine/drawing/subgraph.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu {
namespace {

// The nodes met so far, in order and in a hash table that is as large as the sample, whatever the graph is.
template <class Node>
class NodeSet {
 public:
  explicit NodeSet(int64_t rows) : rows_(rows) {}

  int64_t count() const { return count_; }
  Indices From(int64_t first) const { return {nodes_.get() + first, sizeof(Node) == 8, count_ - first}; }

  // Replaces each of `values` by its number, and adds those that are new.
  void Number(const Indices &values) {
    Reserve(std::min(count_ + values.count, rows_));
    values.Visit([&](auto *data) { Insert(data, values.count); });
  }

 private:
  struct Slot {
    Node node, number;
  };

  void Reserve(int64_t capacity) {
    if (capacity <= capacity_) return;
    const Buffer<Node> known = std::exchange(nodes_, Buffer<Node>(capacity + 1));
    capacity_ = capacity;
    slots_ = Buffer<Slot>(kSlotsEach * capacity);
    std::memset(slots_.get(), -1, kSlotsEach * capacity * sizeof(Slot));
    Insert(known.get(), std::exchange(count_, 0));
  }

  // Whether a node is new cannot be predicted, so only a collision branches.
  template <class T>
  void Insert(T *values, int64_t length) {
    constexpr int64_t kAhead = 32;
    Slot *const slots = slots_.get();
    Node *const nodes = nodes_.get();
    const uint64_t size = kSlotsEach * capacity_;
    const auto home = [size](uint64_t node) {
      return static_cast<uint64_t>(static_cast<unsigned __int128>(node * 0x9e3779b97f4a7c15) * size >> 64);
    };
    int64_t count = count_;
    for (int64_t i = 0; i < length; ++i) {
      __builtin_prefetch(slots + home(values[std::min(i + kAhead, length - 1)]), 1);
      const auto node = static_cast<Node>(values[i]);
      uint64_t at = home(node);
      // Only an empty slot is negative, so this is above 0 where the slot holds another node.
      while ((slots[at].node ^ node) > 0) at = at + 1 == size ? 0 : at + 1;
      const Node is_new = slots[at].node < 0, number = slots[at].number + (-is_new & static_cast<Node>(count + 1));
      slots[at] = {node, number};
      nodes[count] = node;
      count += is_new;
      values[i] = number;
    }
    count_ = count;
  }

  static constexpr int64_t kSlotsEach = 2;
  const int64_t rows_;
  int64_t count_ = 0, capacity_ = 0;
  Buffer<Node> nodes_;
  Buffer<Slot> slots_;
};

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

template <class Node>
void Sample(const NeighborSample &op, const SampledGraph &graph) {
  NodeSet<Node> nodes(graph.rows);
  AddSeeds({op.seeds, op.caller, "seeds"}, graph.rows, nodes);
  Store(op.nodes_per_hop, 0, nodes.count());

  EdgeColumn edge_id(op.caller, op.edge_id), col(op.caller, op.col), row(op.caller, op.row);
  const auto hops = static_cast<int64_t>(op.num_neighbors.size());
  if (hops == 0) {
    for (EdgeColumn *column : {&edge_id, &col, &row}) column->Extend(0, true);
  }
  for (int64_t hop = 0, first = 0, total = 0; hop < hops; ++hop) {
    const RowSample sample(graph, nodes.From(first), op.num_neighbors[hop]);
    const int64_t count = sample.total();
    total = AddCounts(total, count);
    CheckHolds(op.caller, "indptr", op.indptr.dtype, total);
    const bool is_last = hop == hops - 1;
    const SampledEdges out{edge_id.Extend(count, is_last), col.Extend(count, is_last), row.Extend(count, is_last)};
    sample.Draw(first, graph.rows - 1, out);
    first = nodes.count();
    nodes.Number({out.neighbors, graph.indices.wide, count});
    Store(op.nodes_per_hop, hop + 1, nodes.count() - first);
    Store(op.edges_per_hop, hop, count);
  }

  const Array node_id = SizeResult(op.caller, op.node_id, 0, nodes.count());
  const auto *met = static_cast<const Node *>(nodes.From(0).data);
  Indices(node_id).Visit([&](auto *out) { std::copy_n(met, nodes.count(), out); });
  PadSample(node_id, nodes.count());
}

}  // namespace

void SampleSubgraph(const NeighborSample &op, Hubs *hubs) {
  const SampledGraph graph(op, hubs);
  graph.rows <= INT32_MAX ? Sample<int32_t>(op, graph) : Sample<int64_t>(op, graph);
}

GNN_SCALAR_KERNEL(NeighborSample, op) { SampleSubgraph(op, nullptr); }

}  // namespace gnn::cpu
