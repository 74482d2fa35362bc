// What the kernels of a sample of several hops share. All of it runs on the scalar unit.
#pragma once

#include "kernel/ascend/device/row_sample.h"

namespace gnn::ascend {

// How far the sample has come. The nodes from `frontier` on are yet to be expanded.
struct Progress {
  int64_t nodes, edges, frontier, slots, is_sound;
};
constexpr int64_t kProgressWords = sizeof(Progress) / sizeof(int64_t);

struct HopGraph {
  SampleGraph rows;
  Selection<IndexArray> selection;
  IndexArray seeds, seed, nodes_per_hop, edges_per_hop;
  int64_t seed_count, hops, most_edges;
};

struct NodeTable {
  IndexArray nodes;
  IndexArray slots;  // a node and its number in each, or -1
};

struct HopReporting {
  Reporting of_nodes, of_rows;
};

inline HopReporting MakeHopReporting(Job &job, uint32_t cores, const SelectiveSample &op) {
  return {MakeReporting(job, cores, "indices", op.indices),
          MakeReporting(job, cores, "indptr", op.indptr, "entries of indices")};
}

struct HopResults {
  IndexArray last, row, col, node_id, edge_id;
  int64_t node_size, edge_size;
};

GNN_INLINE Progress ReadProgress(const IndexArray &words) {
  return {Read(words, 0), Read(words, 1), Read(words, 2), Read(words, 3), Read(words, 4)};
}

GNN_INLINE void WriteProgress(TPipe &pipe, const IndexArray &words, const Progress &progress) {
  const int64_t values[kProgressWords] = {progress.nodes, progress.edges, progress.frontier, progress.slots,
                                          progress.is_sound};
  IndexWriter out(pipe, words);
  for (int64_t i = 0; i < kProgressWords; ++i) out.Put(i, values[i]);
  out.Flush();
}

GNN_INLINE void WriteCount(TPipe &pipe, const IndexArray &counts, int64_t position, int64_t count) {
  WritePerCore(pipe, {counts.address + position * counts.bytes, counts.bytes, 1}, count);
}

GNN_INLINE int64_t HomeSlot(int64_t node, int64_t slots) { return Random(0, node).Below(slots); }
GNN_INLINE int64_t NextSlot(int64_t slot, int64_t slots) { return slot + 1 == slots ? 0 : slot + 1; }

// Otherwise the results are all padding.
GNN_INLINE bool IsWhole(const Progress &last, const HopResults &results) {
  return last.is_sound != 0 && last.nodes <= results.node_size && last.edges <= results.edge_size;
}

// Draws from one node after another, and keeps the first fault in what it reads.
class NodeSampler {
 public:
  GNN_INLINE explicit NodeSampler(const HopGraph &graph) : graph_(graph), finder_(graph.selection) {}

  GNN_INLINE void CheckExcluded() { finder_.CheckExcluded(); }
  GNN_INLINE void EnterSubgraph(int64_t position, int64_t node) { limit_ = finder_.LimitOf(position, node); }

  // How many edges the node gives.
  __aicore__ inline int64_t Count(int64_t hop, int64_t node) {
    int64_t count = 0;
    for (Start(hop, node); finder_.Next();) {
      SampledRow run(graph_.rows, finder_.run, graph_.selection.exclude);
      count = AddCounts(count, CountOf(run));
    }
    return count;
  }

  template <class Sink>
  GNN_INLINE void Draw(int64_t hop, int64_t node, const Random &random, Sink &out) {
    CheckingSink<Sink> checked{finder_, limit_, out};
    for (Start(hop, node); finder_.Next();) {
      SampledRow run(graph_.rows, finder_.run, graph_.selection.exclude);
      const int64_t count = CountOf(run);
      const bool replace = graph_.rows.replace && finder_.fanout != kTakeAll;
      DrawRow(run, graph_.selection.has_types ? random.Part(finder_.type) : random, count, replace, checked);
    }
  }

  GNN_INLINE void Note(const Finding &finding) {
    if (IsSound()) finding_ = finding;
  }
  GNN_INLINE bool IsSound() const { return finding_.fault == Fault::kNone && finder_.IsSound(); }

  GNN_INLINE void ReportTo(TPipe &pipe, const HopReporting &reporting) const {
    const RunFinding &of_run = finder_.finding;
    Finding finding = finding_;
    if (finding.fault == Fault::kNone && !finder_.IsSound()) {
      const bool is_of_node = of_run.fault == RunFault::kNeighbor;
      finding = {is_of_node ? Fault::kOutOfRange : Fault::kBadRun, of_run.position, of_run.value,
                 is_of_node ? graph_.rows.rows : static_cast<int64_t>(of_run.fault)};
    }
    const bool is_of_nodes = finding.fault == Fault::kOutOfRange || finding.fault == Fault::kRepeated;
    Report(pipe, is_of_nodes ? reporting.of_nodes : reporting.of_rows, finding);
  }

 private:
  template <class Sink>
  struct CheckingSink {
    RunFinder<IndexArray> &finder;
    int64_t limit;
    Sink &out;

    __aicore__ inline void Put(int64_t edge) {
      if (!finder.is_checked) finder.CheckDrawn(finder.run, finder.type, limit, edge);
      out.Put(edge);
    }
  };

  GNN_INLINE void Start(int64_t hop, int64_t node) {
    const SampledRow row(graph_.rows, node);
    Note(row.finding);
    finder_.Start(hop, row.first, row.first + row.length, limit_);
  }

  GNN_INLINE int64_t CountOf(SampledRow &run) {
    const int64_t count = SampleCount(run.Available(), finder_.fanout, graph_.rows.replace);
    Note(run.finding);
    return count;
  }

  const HopGraph &graph_;
  RunFinder<IndexArray> finder_;
  int64_t limit_ = 0;
  Finding finding_ = {Fault::kNone, 0, 0, 0};
};

// The nodes of a subgraph: in order, and with their numbers in a hash table. Both change during the launch, so they
// come by copy and not through the scalar cache.
class MetNodes {
 public:
  GNN_INLINE MetNodes(TPipe &pipe, const NodeTable &memory, const HopGraph &graph, NodeSampler &sampler)
      : memory_(memory), graph_(graph), sampler_(sampler), table_(pipe, memory.slots), nodes_(pipe, memory.nodes) {
    pipe.InitBuffer(buffer_, kBlockBytes);
  }

  __aicore__ inline void Reserve(int64_t more) {
    const int64_t wanted = 2 * Least(count + more, graph_.rows.rows);
    if (wanted <= slots) return;
    slots = wanted;
    for (int64_t word = 0; word < 2 * slots; ++word) table_.Put(word, -1);
    table_.Flush();
    for (int64_t number = 0; number < count; ++number) Insert(Node(number), number);
  }

  // The node's number. One that the graph lacks is a fault of entry `position`, and gets -1.
  GNN_INLINE int64_t Add(int64_t node, int64_t position) {
    if (node < 0 || node >= graph_.rows.rows) {
      sampler_.Note({Fault::kOutOfRange, position, node, graph_.rows.rows});
      return -1;
    }
    const int64_t number = Insert(node, count);
    if (number == count) nodes_.Put(count++, node);
    return number;
  }
  GNN_INLINE void Put(int64_t edge) { Add(Read(graph_.selection.indices, edge), edge); }
  GNN_INLINE void Flush() { nodes_.Flush(); }

  // One that was added before the last Flush.
  GNN_INLINE int64_t Node(int64_t number) { return Fetch(memory_.nodes, number, 1).GetValue(0); }

  int64_t count = 0, slots = 0;

 private:
  GNN_INLINE LocalTensor<int64_t> Fetch(const IndexArray &words, int64_t first, int32_t length) {
    Sync<HardEvent::S_MTE2>();
    CopyIn(buffer_.Get<uint8_t>(), words.address + first * sizeof(int64_t), length * sizeof(int64_t));
    Sync<HardEvent::MTE2_S>();
    return buffer_.Get<int64_t>();
  }

  GNN_INLINE int64_t Insert(int64_t node, int64_t number) {
    int64_t slot = HomeSlot(node, slots);
    for (;; slot = NextSlot(slot, slots)) {
      const LocalTensor<int64_t> held = Fetch(memory_.slots, 2 * slot, 2);
      if (held.GetValue(0) == node) return held.GetValue(1);
      if (held.GetValue(0) < 0) break;
    }
    table_.Put(2 * slot, node);
    table_.Put(2 * slot + 1, number);
    table_.Flush();
    return number;
  }

  const NodeTable memory_;
  const HopGraph &graph_;
  NodeSampler &sampler_;
  IndexWriter table_, nodes_;
  AscendC::TBuf<TPosition::VECIN> buffer_;
};

class EdgeWriter {
 public:
  GNN_INLINE EdgeWriter(TPipe &pipe, const HopResults &results)
      : row_(pipe, results.row), col_(pipe, results.col), edge_id_(pipe, results.edge_id) {}

  GNN_INLINE void Write(int64_t neighbor, int64_t edge) {
    row_.Put(next, owner);
    col_.Put(next, neighbor);
    edge_id_.Put(next++, edge);
  }
  GNN_INLINE void Flush() {
    row_.Flush();
    col_.Flush();
    edge_id_.Flush();
  }

  int64_t owner = 0, next = 0;

 private:
  IndexWriter row_, col_, edge_id_;
};

}  // namespace gnn::ascend
