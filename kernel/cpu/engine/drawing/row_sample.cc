#include "kernel/cpu/engine/drawing/row_sample.h"

#include <algorithm>
#include <unordered_map>

#include "kernel/common/drawing/sampling.h"
#include "kernel/cpu/engine/drawing/sampler.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {
// Named, since this folder is compiled as one file.
namespace drawing {

using Row = RowSample::Row;

// A row of this many weights is counted once, however often it is named, so that a sample too large is soon refused.
constexpr int64_t kLongRow = 256;

void FailRow(const Indices &indptr, int64_t node, int64_t edges) {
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
      drawing::Sampler sampler(graph_);
      const Indices &indices = graph_.indices;
      drawing::Sink<std::remove_pointer_t<decltype(edges)>> sink{
          edges + OffsetOf(begin), static_cast<const char *>(indices.data), indices.wide ? 8 : 4};
      for (int64_t first = begin; first < end; first += drawing::kRowsAtOnce) {
        const int64_t last = std::min(first + drawing::kRowsAtOnce, end);
        for (int64_t i = first; i < last; ++i) {
          const int64_t count = OffsetOf(i + 1) - OffsetOf(i);
          if (count > 0) sampler.Draw(Random(graph_.seed, first_number + i), rows_[i], count, replace_, sink);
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
