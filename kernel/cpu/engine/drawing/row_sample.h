// Draws edges from some rows of a graph, as kernel/common/drawing/sampling.h says. It reads and checks only those rows.
#pragma once

#include <optional>

#include "kernel/cpu/engine/drawing/hubs.h"
#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/runtime/buffer.h"

namespace gnn::cpu {

struct SampledGraph {
  template <class Op>
  explicit SampledGraph(const Op &op, Hubs *known = nullptr)
      : indptr(op.indptr, op.caller, "indptr"),
        indices(op.indices, op.caller, "indices"),
        rows(indptr.count - 1),
        seed(Indices(op.seed)[0]),
        replace(op.replace),
        hubs(op.weight ? known : nullptr) {
    if (op.weight) weights.emplace(op.caller, *op.weight);
  }

  const Hub *HubOf(int64_t first, int64_t length) const { return hubs ? hubs->Of(*weights, first, length) : nullptr; }

  const Indices indptr, indices;
  std::optional<EdgeWeights> weights;
  const int64_t rows, seed;
  const bool replace;
  Hubs *const hubs;
};

// Where a sample's edges go: `edge_id` in the dtype of the graph's indptr, the others in that of its indices.
struct SampledEdges {
  void *edge_id, *neighbors;
  // Optional: the number of the row that each was drawn from.
  void *owners;
};

class RowSample {
 public:
  struct Row {
    int64_t first, length;
    int64_t available;  // edges that may be drawn
    int64_t offset;     // in the sample

    int64_t Edge(int64_t i) const { return first + i; }
    const Hub *HubIn(const SampledGraph &graph) const { return graph.HubOf(first, length); }
  };

  // Counts what the rows of `nodes` will give.
  RowSample(const SampledGraph &graph, const Indices &nodes, int64_t fanout);

  int64_t OffsetOf(int64_t row) const { return rows_[row].offset; }
  int64_t total() const { return OffsetOf(count_); }

  // The rows are numbered from `first_number`, and each draws from the stream of its number. A neighbour that is
  // negative or above `highest` is an error.
  void Draw(int64_t first_number, int64_t highest, const SampledEdges &out) const;

 private:
  const SampledGraph &graph_;
  const int64_t count_, weights_each_;
  const bool replace_;
  const Buffer<Row> rows_;
};

// Fills a result with -1 from `count` on.
void PadSample(const Array &result, int64_t count);

}  // namespace gnn::cpu
