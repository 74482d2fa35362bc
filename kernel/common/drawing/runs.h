// Which edges of a row SelectiveSample may draw. It is integer code that CPU and AscendC kernels share, so both find
// the same edges and the same faults. A Column is the device's view of an array: Read(column, position) gives an entry.
#pragma once

#include <cstdint>
#include <string>

#include "kernel/common/drawing/sampling.h"
#include "kernel/common/drawing/subgraph.h"

namespace gnn {

enum class RunFault : int64_t {
  kNone,
  kNeighbor,
  kUnknownType,
  kTypeOrder,
  kEdgeTimeOrder,
  kNodeTimeOrder,
  kEdgeTimeNan,
  kNodeTimeNan,
  kSeedTimeNan,
  kExclude
};

// For a fault of order, `value` is a position before `position`, whose entry is larger.
struct RunFinding {
  RunFault fault;
  int64_t position, value;
};

// For all but kNeighbor, which is an entry of `indices` that is out of range.
[[noreturn]] void FailRun(const std::string &caller, const RunFinding &finding);

// The edges of one type that a row offers: `length` of them from `first` on, not counting `skips` excluded ones among
// them, which start at exclude[first_skip].
struct EdgeRun {
  int64_t first, length, first_skip, skips;
};

// The first of [low, high) for which `is_before` is false.
template <class Test>
GNN_SHARED inline int64_t PartitionPoint(int64_t low, int64_t high, const Test &is_before) {
  if (low == high) return low;
  for (int64_t length = high - low; length > 1; length -= length / 2) {
    low += is_before(low + length / 2) ? length / 2 : 0;
  }
  return low + (is_before(low) ? 1 : 0);
}

// Whether exclude[at] is below `bound`, after `slope` is taken off for each entry before it.
template <class Column>
struct IsExcludedBelow {
  const Column &exclude;
  int64_t bound, slope;
  GNN_SHARED inline bool operator()(int64_t at) const { return Read(exclude, at) - slope * at < bound; }
};

template <class Column>
GNN_SHARED inline int64_t EdgeOf(const EdgeRun &run, const Column &exclude, int64_t i) {
  if (run.skips == 0) return run.first + i;
  const int64_t start = run.first + i - run.first_skip;
  const IsExcludedBelow<Column> is_passed{exclude, start + 1, 1};
  return start + PartitionPoint(run.first_skip, run.first_skip + run.skips, is_passed);
}

template <class Column>
struct Selection {
  Column indices, types, times, seed_times, exclude, fanouts;
  int64_t rows, edges, num_types, excluded;
  // Of a float time, all bits but the sign, and the bits of infinity. Both are 0 for integers.
  int64_t magnitude, infinity;
  bool has_types, has_times, has_seed_times, has_node_times, takes_last;
};

// `view` makes a Column of an Array.
template <class Column, class View>
Selection<Column> SelectionOf(const SelectiveSample &op, const Column &fanouts, const View &view) {
  const auto optional = [&](const OptionalArray &array) { return array ? view(*array) : Column{}; };
  const DType dtype = TimesOf(op) ? TimesOf(op)->dtype : DType::kInt64;
  const bool is_single = dtype == DType::kFloat32, is_double = dtype == DType::kFloat64;
  return {view(op.indices),
          optional(op.edge_type),
          optional(TimesOf(op)),
          optional(op.seed_time),
          optional(op.exclude),
          fanouts,
          op.indptr.Count() - 1,
          op.indices.Count(),
          op.num_types,
          op.exclude ? op.exclude->Count() : 0,
          is_single * int64_t{INT32_MAX} + is_double * INT64_MAX,
          is_single * (int64_t{0xff} << 23) + is_double * (int64_t{0x7ff} << 52),
          op.edge_type.has_value(),
          TimesOf(op).has_value(),
          op.seed_time.has_value(),
          op.node_time.has_value(),
          op.takes_last};
}

// Up to this many edges of one type are read, and so checked, in full. More are bisected.
constexpr int64_t kScannedEdges = 32;

// Walks through the runs of one row after another. It checks the order of all that it reads, and keeps the first fault.
template <class Column>
class RunFinder {
 public:
  GNN_SHARED inline explicit RunFinder(const Selection<Column> &selection) : of_(selection) {}

  GNN_SHARED inline bool IsSound() const { return finding.fault == RunFault::kNone; }

  // Must have passed before any row is started.
  GNN_SHARED inline void CheckExcluded() {
    for (int64_t at = 0, before = -1; at < of_.excluded; before = Read(of_.exclude, at++)) {
      const int64_t edge = Read(of_.exclude, at);
      if (edge <= before || edge >= of_.edges) Note(RunFault::kExclude, at, edge);
    }
  }

  // The latest time that the subgraph of seeds[position] = node may see.
  GNN_SHARED inline int64_t LimitOf(int64_t position, int64_t node) {
    if (of_.has_seed_times) return TimeAt(of_.seed_times, position, RunFault::kSeedTimeNan);
    return of_.has_node_times ? TimeAt(of_.times, node, RunFault::kNodeTimeNan) : 0;
  }

  GNN_SHARED inline void Start(int64_t hop, int64_t first, int64_t end, int64_t limit) {
    hop_ = hop;
    next_ = first;
    end_ = end;
    limit_ = limit;
    first_skip_ = last_skip_ = SkipAt(first, 0, of_.excluded);
    if (first_skip_ < of_.excluded && Read(of_.exclude, first_skip_) < end) {
      last_skip_ = SkipAt(end, first_skip_, of_.excluded);
    }
  }

  // Moves to the row's next run that offers an edge. There is none after a fault.
  GNN_SHARED inline bool Next() {
    while (next_ < end_ && IsSound()) {
      const int64_t first = next_;
      type = of_.has_types ? Read(of_.types, first) : 0;
      if (type < 0 || (of_.num_types != 0 && type >= of_.num_types)) {
        Note(RunFault::kUnknownType, first, type);
        return false;
      }
      next_ = EndOfType(first);
      fanout = Read(of_.fanouts, of_.num_types == 0 ? hop_ : hop_ * of_.num_types + type);
      if (fanout == 0) continue;
      const int64_t stop = of_.has_times ? FirstAbove<true>(first, next_, limit_) : next_;
      run = RunOf(first, stop);
      if (of_.takes_last && fanout != kTakeAll && fanout < run.length) {
        run = RunOf(EdgeOf(run, of_.exclude, run.length - fanout), stop);
      }
      if (run.length > 0 && IsSound()) return true;
    }
    return false;
  }

  // For each edge that is drawn from a run that was not checked, so that no disorder lets one of another type or a
  // later time into a sample. The search has seen that the run's last edge is early enough.
  GNN_SHARED inline void CheckDrawn(const EdgeRun &from, int64_t its_type, int64_t limit, int64_t edge) {
    if (of_.has_types && Read(of_.types, edge) != its_type) {
      for (int64_t at = from.first + 1; at < of_.edges && IsSound(); ++at) {
        if (Read(of_.types, at) < Read(of_.types, at - 1)) NoteDisorder<false>(at - 1, at);
      }
      NoteDisorder<false>(edge - 1, edge);
    }
    if (of_.has_times && Key<true>(edge) > limit) NoteDisorder<true>(edge, from.first + from.length + from.skips - 1);
  }

  EdgeRun run = {0, 0, 0, 0};
  int64_t type = 0, fanout = 0;
  bool is_checked = false;
  RunFinding finding = {RunFault::kNone, 0, 0};

 private:
  GNN_SHARED inline void Note(RunFault fault, int64_t position, int64_t value) {
    if (IsSound()) finding = {fault, position, value};
  }

  template <bool kOfTime>
  GNN_SHARED inline void NoteDisorder(int64_t before, int64_t after) {
    const RunFault of_time = of_.has_node_times ? RunFault::kNodeTimeOrder : RunFault::kEdgeTimeOrder;
    Note(kOfTime ? of_time : RunFault::kTypeOrder, after, before);
  }

  // An integer that is ordered as the time is. An NPU's scalar unit cannot compare every float.
  GNN_SHARED inline int64_t TimeAt(const Column &times, int64_t position, RunFault if_nan) {
    const int64_t bits = Read(times, position), size = bits & of_.magnitude;
    if (size > of_.infinity) Note(if_nan, position, 0);
    return of_.magnitude != 0 && bits < 0 ? -size : bits;
  }

  template <bool kOfTime>
  GNN_SHARED inline int64_t Key(int64_t edge) {
    if (!kOfTime) return Read(of_.types, edge);
    if (!of_.has_node_times) return TimeAt(of_.times, edge, RunFault::kEdgeTimeNan);
    const int64_t node = Read(of_.indices, edge);
    if (node >= 0 && node < of_.rows) return TimeAt(of_.times, node, RunFault::kNodeTimeNan);
    Note(RunFault::kNeighbor, edge, node);
    return 0;
  }

  // The first edge of [low, high) whose key is above `limit`, or `high`.
  template <bool kOfTime>
  GNN_SHARED inline int64_t FirstAbove(int64_t low, int64_t high, int64_t limit) {
    if (high - low > kScannedEdges) {
      int64_t bottom = low, top = high - 1, lowest = Key<kOfTime>(bottom), highest = Key<kOfTime>(top);
      if (highest < lowest) NoteDisorder<kOfTime>(bottom, top);
      while (top - bottom >= kScannedEdges / 4) {
        const int64_t middle = bottom + (top - bottom) / 2, key = Key<kOfTime>(middle);
        if (key < lowest) NoteDisorder<kOfTime>(bottom, middle);
        if (key > highest) NoteDisorder<kOfTime>(middle, top);
        const bool is_below = key <= limit;
        bottom = is_below ? middle : bottom;
        top = is_below ? top : middle;
        lowest = is_below ? key : lowest;
        highest = is_below ? highest : key;
      }
      // A stray key that has misled the search is at one end, and its outer neighbour shows it.
      low = bottom > low ? bottom - 1 : low;
      high = top + 2 < high ? top + 2 : high;
    }
    const int64_t lowest = Key<kOfTime>(low);
    int64_t above = lowest <= limit ? low + 1 : low;
    for (int64_t edge = low + 1, before = lowest; edge < high; ++edge) {
      const int64_t key = Key<kOfTime>(edge);
      if (key < before) NoteDisorder<kOfTime>(edge - 1, edge);
      above += key <= limit ? 1 : 0;
      before = key;
    }
    return above;
  }

  // Sets is_checked.
  GNN_SHARED inline int64_t EndOfType(int64_t first) {
    is_checked =
        end_ - first <= kScannedEdges || (of_.has_types ? Key<false>(first + kScannedEdges) != type : !of_.has_times);
    if (!of_.has_types) return end_;
    if (!is_checked) {
      const bool is_last = Key<false>(end_ - 1) == type && Key<false>(end_ - 2) == type;
      return is_last ? end_ : FirstAbove<false>(first, end_, type);
    }
    for (int64_t edge = first + 1; edge < end_; ++edge) {
      const int64_t found = Key<false>(edge);
      if (found < type) NoteDisorder<false>(edge - 1, edge);
      if (found != type) return edge;
    }
    return end_;
  }

  GNN_SHARED inline int64_t SkipAt(int64_t edge, int64_t low, int64_t high) const {
    return PartitionPoint(low, high, IsExcludedBelow<Column>{of_.exclude, edge, 0});
  }

  GNN_SHARED inline EdgeRun RunOf(int64_t first, int64_t stop) const {
    const int64_t first_skip = SkipAt(first, first_skip_, last_skip_);
    const int64_t skips = SkipAt(stop, first_skip, last_skip_) - first_skip;
    return {first, stop - first - skips, first_skip, skips};
  }

  const Selection<Column> of_;
  int64_t hop_ = 0, next_ = 0, end_ = 0, limit_ = 0, first_skip_ = 0, last_skip_ = 0;
};

// A node's stream. In a subgraph of its own it does not depend on the node's number, so subgraphs can be drawn apart.
GNN_SHARED inline Random StreamInSubgraph(int64_t seed, int64_t subgraph, int64_t node) {
  return Random(seed, subgraph).Part(node);
}

}  // namespace gnn
