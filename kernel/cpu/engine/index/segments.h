// Every layout of index, brought to one form: offsets, and for a scatter the order of the rows.
#pragma once

#include <functional>

#include "kernel/common/grouping.h"
#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/engine/view/matrix.h"
#include "kernel/cpu/runtime/buffer.h"

namespace gnn::cpu {

// Scratch indices, as narrow as values up to `highest` allow.
struct OwnedIndices : Indices {
  OwnedIndices() = default;
  OwnedIndices(const std::string &caller, int64_t count, int64_t highest);

 private:
  RawBuffer memory_;
};

// Segment s is positions offsets[s] to offsets[s + 1]. The offsets have been checked.
struct Segments {
  Indices offsets;
  // The row at each position. Empty when that is the position itself. A scatter's padding comes after End().
  Indices order = {};

  int64_t Count() const { return offsets.count - 1; }
  int64_t Begin() const { return offsets[0]; }
  int64_t End() const { return offsets[Count()]; }
  // The rows at `count` positions. `scratch` has room for kLookAhead more.
  GNN_INLINE Rows RowsAt(int64_t first, int64_t count, int64_t *scratch) const {
    return order.count == 0 ? Rows{first, count} : order.Pick(order.count, first, count, scratch);
  }
};

// The checked rows of a graph.
Segments GraphRows(const Array &indptr, const Array &indices, const std::string &caller);

// Zeroes the rows of `length` that belong to no segment.
void ZeroOutside(const Segments &segments, const Matrix &matrix, int64_t length);

// Checks the columns of the graph's edges, for a kernel that will not read them.
void CheckColumns(const Segments &graph, const Indices &columns, int64_t size);

// One lane's run of the index, unchecked.
Indices LaneIndex(const Grouping &grouping, const Array &index, const std::string &caller, int64_t lane);

// Runs body(lane) for every lane, each of about `bytes`: side by side when they are many or small, else one by one,
// each free to use all threads.
void ForEachLane(int64_t lanes, int64_t bytes, const std::function<void(int64_t)> &body);

// kOccupied is kOffsetsAndOrder for work with no result by segment: empty segments may be left out.
enum class Need { kOffsets, kOffsetsAndOrder, kOccupied };

// ForEachLane, with each lane's index checked and brought to Segments. `rows` names what indptr counts, for errors.
void ForEachLane(const Grouping &grouping, const Array &index, const std::string &caller, Need need,
                 const std::function<void(int64_t, const Segments &)> &body, const char *rows = "rows of src");

}  // namespace gnn::cpu
