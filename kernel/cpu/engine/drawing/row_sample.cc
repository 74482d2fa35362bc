#include "kernel/cpu/engine/drawing/row_sample.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "kernel/common/drawing/sampling.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {
// Named, since this folder is compiled as one file.
namespace drawing {

// What a read at random costs, and a step of the generator.
constexpr int64_t kBytesEach = 64;

using Row = RowSample::Row;

// How many rows ahead their offsets are fetched, and how many rows are drawn before their neighbours are read.
constexpr int64_t kRowsAhead = 32, kRowsAtOnce = 128;

// A draw from a Hub costs about as much as a pass over this many weights.
constexpr int64_t kEdgesForDraw = 64;
// A row of this many weights is counted once, however often it is named, so that a sample too large is soon refused.
constexpr int64_t kLongRow = 256;

// An edge's neighbour is on its way from memory while the next edges are drawn.
template <class T>
struct Sink {
  T *next;
  const char *indices;
  int64_t bytes_each;

  void Put(int64_t edge) {
    __builtin_prefetch(indices + edge * bytes_each);
    *next++ = static_cast<T>(edge);
  }
};

// One thread's drawing, with its scratch space.
class Sampler {
 public:
  Sampler(const SampledGraph &graph, bool replace) : graph_(graph), replace_(replace) {}

  template <class T>
  void Draw(int64_t position, const Row &row, int64_t count, Sink<T> &sink) {
    if (count == 0) return;
    Random random(graph_.seed, position);
    if (const Hub *hub = count <= row.length / kEdgesForDraw ? graph_.HubOf(row.first, row.length) : nullptr) {
      for (const int64_t edge : hub->Draw(random, *graph_.weights, count, replace_)) sink.Put(edge);
    } else if (graph_.weights) {
      const EdgeWeights &weights = *graph_.weights;
      replace_ ? DrawTickets(random, weights, row, count, sink) : Race(random, weights, row, count, sink);
    } else if (replace_) {
      for (int64_t i = 0; i < count; ++i) sink.Put(row.first + random.Below(row.length));
    } else {
      ChooseEvenly(random, row.first, row.length, count, sink);
    }
  }

 private:
  template <class T>
  void DrawTickets(Random &random, const EdgeWeights &weights, const Row &row, int64_t count, Sink<T> &sink) {
    const int64_t top = weights.TopExponent(row.first, row.length);
    int64_t total = 0;
    values_.resize(row.length);
    for (int64_t i = 0; i < row.length; ++i) values_[i] = total += Tickets(weights[row.first + i], top, row.length);
    for (int64_t i = 0; i < count; ++i) {
      sink.Put(row.first + (std::upper_bound(values_.begin(), values_.end(), random.Below(total)) - values_.begin()));
    }
  }

  template <class T>
  void Race(const Random &random, const EdgeWeights &weights, const Row &row, int64_t count, Sink<T> &sink) {
    const bool takes_all = count == row.available;
    values_.resize(row.length);
    for (int64_t i = 0; i < row.length; ++i) {
      const Magnitude weight = weights[row.first + i];
      values_[i] = weight.mantissa == 0 ? kNeverFinishes : takes_all ? 0 : FinishTime(random.Part(i), weight);
    }
    ordered_ = values_;
    const auto last = ordered_.begin() + count - 1;
    std::nth_element(ordered_.begin(), last, ordered_.end());
    int64_t ties = std::count(ordered_.begin(), last + 1, *last);
    for (int64_t i = 0; i < row.length; ++i) {
      if (values_[i] < *last || (values_[i] == *last && ties-- > 0)) sink.Put(row.first + i);
    }
  }

  const SampledGraph &graph_;
  const bool replace_;
  std::vector<int64_t> values_, ordered_;
};

[[noreturn]] void FailRow(const Indices &indptr, int64_t node, int64_t edges) {
  for (const int64_t at : {node, node + 1}) {
    if (indptr[at] < 0) FailNegative(indptr.Entry(at));
    if (indptr[at] > edges) FailPastEnd(indptr.Entry(at), edges, "entries of indices");
  }
  FailUnsorted(indptr.Entry(node + 1), indptr[node]);
}

template <class T>
void FindRows(const SampledGraph &graph, const T *indptr, const Indices &nodes, int64_t begin, int64_t end, Row *rows) {
  const int64_t count = graph.rows, edges = graph.indices.count;
  std::unordered_map<int64_t, int64_t> counted;
  for (int64_t i = begin; i < end; ++i) {
    __builtin_prefetch(indptr + std::clamp<int64_t>(nodes[std::min(i + kRowsAhead, end - 1)], 0, count));
    const int64_t node = nodes[i];
    if (node < 0 || node >= count) FailOutOfRange(nodes.Entry(i), count);
    const int64_t first = indptr[node], last = indptr[node + 1];
    if (first < 0 || last < first || last > edges) FailRow(graph.indptr, node, edges);
    rows[i] = {first, last - first, last - first, 0};
    if (!graph.weights) continue;
    if (last - first < kLongRow) {
      rows[i].available = graph.weights->CountPositive(first, last - first);
    } else if (const Hub *hub = graph.HubOf(first, last - first)) {
      rows[i].available = hub->available();
    } else {
      const auto [known, is_new] = counted.try_emplace(node);
      if (is_new) known->second = graph.weights->CountPositive(first, last - first);
      rows[i].available = known->second;
    }
  }
}

template <class T, class Node>
void TakeNeighbors(const Indices &indices, int64_t highest, const T *edges, int64_t begin, int64_t end, Node *out) {
  const auto *from = static_cast<const Node *>(indices.data);
  for (int64_t i = begin; i < end; ++i) {
    const Node neighbor = out[i] = from[edges[i]];
    if (neighbor < 0) FailNegative(indices.Entry(edges[i]));
    if (neighbor > highest) FailOutOfRange(indices.Entry(edges[i]), highest + 1);
  }
}

}  // namespace drawing

RowSample::RowSample(const SampledGraph &graph, const Indices &nodes, int64_t fanout)
    : graph_(graph),
      count_(nodes.count),
      weights_each_(graph.weights ? graph.indices.count / std::max<int64_t>(graph.rows, 1) : 0),
      replace_(graph.replace && fanout != kTakeAll),
      rows_(count_ + 1) {
  ParallelRanges(count_, drawing::kBytesEach + weights_each_ * 4, [&](int64_t begin, int64_t end) {
    graph.indptr.Visit([&](auto *indptr) { drawing::FindRows(graph, indptr, nodes, begin, end, rows_.get()); });
  });
  int64_t total = 0;
  for (int64_t i = 0; i < count_; ++i) {
    rows_[i].offset = total;
    total = AddCounts(total, SampleCount(rows_[i].available, fanout, graph.replace));
  }
  rows_[count_].offset = total;
}

void RowSample::Draw(int64_t first_number, int64_t highest, const SampledEdges &out) const {
  const int64_t steps_each = 1 + weights_each_ + total() / std::max<int64_t>(count_, 1);
  ParallelRanges(count_, steps_each * drawing::kBytesEach, [&](int64_t begin, int64_t end) {
    Indices(out.edge_id, graph_.indptr.wide, total()).Visit([&](auto *edges) {
      drawing::Sampler sampler(graph_, replace_);
      const Indices &indices = graph_.indices;
      drawing::Sink<std::remove_pointer_t<decltype(edges)>> sink{
          edges + OffsetOf(begin), static_cast<const char *>(indices.data), indices.wide ? 8 : 4};
      for (int64_t first = begin; first < end; first += drawing::kRowsAtOnce) {
        const int64_t last = std::min(first + drawing::kRowsAtOnce, end);
        for (int64_t i = first; i < last; ++i) {
          sampler.Draw(first_number + i, rows_[i], OffsetOf(i + 1) - OffsetOf(i), sink);
        }
        Indices(out.neighbors, indices.wide, total()).Visit([&](auto *neighbors) {
          drawing::TakeNeighbors(indices, highest, edges, OffsetOf(first), OffsetOf(last), neighbors);
        });
      }
    });
    if (out.owners == nullptr) return;
    Indices(out.owners, graph_.indices.wide, total()).Visit([&](auto *owners) {
      for (int64_t i = begin; i < end; ++i) std::fill(owners + OffsetOf(i), owners + OffsetOf(i + 1), first_number + i);
    });
  });
}

void PadSample(const Array &result, int64_t count) {
  Indices(result).Visit([&](auto *values) { std::fill(values + count, values + result.Count(), -1); });
}

}  // namespace gnn::cpu
