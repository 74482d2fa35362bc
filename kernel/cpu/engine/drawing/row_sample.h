// Draws edges from some rows of a graph, as kernel/common/drawing/sampling.h says. It reads and checks only those rows.
#pragma once

#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/runtime/buffer.h"

namespace gnn::cpu {

struct SampledGraph {
  template <class Op>
  explicit SampledGraph(const Op &op)
      : indptr(op.indptr, op.caller, "indptr"),
        indices(op.indices, op.caller, "indices"),
        weight(op.weight),
        rows(indptr.count - 1),
        seed(Indices(op.seed)[0]),
        replace(op.replace) {}

  const Indices indptr, indices;
  const OptionalArray &weight;
  const int64_t rows, seed;
  const bool replace;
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
