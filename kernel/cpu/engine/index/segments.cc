#include "kernel/cpu/engine/index/segments.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <vector>

#include "kernel/common/system/memory.h"
#include "kernel/cpu/engine/index/sort.h"
#include "kernel/cpu/engine/tuning.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {
namespace {

void CheckBelow(const Indices &index, int64_t size) {
  ParallelRanges(index.count, 8, [&](int64_t first, int64_t end) {
    int64_t block[kSortBlock];
    for (; first < end; first += kSortBlock) index.ReadBelow(size, first, std::min(kSortBlock, end - first), block);
  });
}

class LaneSegments : public Segments {
 public:
  LaneSegments(const Grouping &grouping, const Indices &index, Need need, const char *rows) {
    if (grouping.layout == Layout::kCsr) {
      index.CheckOffsets(grouping.length, rows);
      offsets = index;
      return;
    }
    if (need == Need::kOccupied && SortsByComparison(grouping.length, grouping.segments)) {
      KeepOccupied(grouping, index);
      return;
    }
    CheckAllocation(*index.caller, "a table of segments", {grouping.segments}, 8);
    offsets = own_offsets_ = OwnedIndices(*index.caller, grouping.segments + 1, grouping.length);
    if (grouping.layout == Layout::kCoo) {
      SortedToOffsets(index, offsets);
    } else if (need == Need::kOffsets) {
      CountingSort(index, offsets, nullptr);
    } else {
      order = own_order_ = OwnedIndices(*index.caller, grouping.length, grouping.length);
      CountingSort(index, offsets, PlacePositions(order));
    }
  }

 private:
  // Sorts by comparison, so that neither time nor memory depends on the number of segments.
  void KeepOccupied(const Grouping &grouping, const Indices &index) {
    const int64_t length = grouping.length;
    const bool is_sorted = grouping.layout == Layout::kCoo;
    is_sorted ? index.CheckSortedBelow(grouping.segments) : CheckBelow(index, grouping.segments);
    std::vector<int64_t> rows(length), starts;
    std::iota(rows.begin(), rows.end(), 0);
    if (!is_sorted) {
      const auto last_if_padding = [&](int64_t row) { return static_cast<uint64_t>(index[row]); };
      std::stable_sort(rows.begin(), rows.end(),
                       [&](int64_t a, int64_t b) { return last_if_padding(a) < last_if_padding(b); });
      order = own_order_ = OwnedIndices(*index.caller, length, length);
      order.Write(0, length, rows.data());
    }
    int64_t i = 0;
    for (; i < length && index[rows[i]] >= 0; ++i) {
      if (i == 0 || index[rows[i]] != index[rows[i - 1]]) starts.push_back(i);
    }
    starts.push_back(i);
    offsets = own_offsets_ = OwnedIndices(*index.caller, static_cast<int64_t>(starts.size()), length);
    offsets.Write(0, offsets.count, starts.data());
  }

  OwnedIndices own_offsets_, own_order_;
};

// An index that is broadcast along an empty axis has entries that no lane reads.
void CheckUnused(const Grouping &grouping, const Indices &index, const char *rows) {
  const int64_t run = index.source->shape.back();
  for (int64_t first = 0; first < index.count; first += run) {
    Indices part = index.Slice(first, run);
    part.is_padded = grouping.is_padded;
    if (grouping.layout == Layout::kCsr) part.CheckOffsets(grouping.length, rows);
    if (grouping.layout == Layout::kCoo) part.CheckSortedBelow(grouping.segments);
    if (grouping.layout == Layout::kScatter) CheckBelow(part, grouping.segments);
  }
}

}  // namespace

OwnedIndices::OwnedIndices(const std::string &caller, int64_t length, int64_t highest) {
  wide = highest > std::numeric_limits<int32_t>::max();
  CheckAllocation(caller, "a scratch index", {length}, wide ? 8 : 4);
  memory_ = RawBuffer(length * (wide ? 8 : 4));
  data = memory_.data(), count = length;
}

Segments GraphRows(const Array &indptr, const Array &indices, const std::string &caller) {
  const Indices offsets(indptr, caller, "indptr");
  offsets.CheckOffsets(indices.Count(), "entries of indices");
  return {offsets};
}

void ZeroOutside(const Segments &segments, const Matrix &matrix, int64_t length) {
  const int64_t end = segments.End();
  if (segments.order.count == 0) {
    ZeroRows(matrix, 0, segments.Begin());
    return ZeroRows(matrix, end, length);
  }
  ParallelRanges(length - end, matrix.RowBytes() + kCacheLine, [&](int64_t first, int64_t last) {
    for (int64_t i = first; i < last; ++i) std::memset(matrix.Row(segments.order[end + i]), 0, matrix.RowBytes());
  });
}

void CheckColumns(const Segments &graph, const Indices &columns, int64_t size) {
  CheckBelow(columns.Slice(graph.Begin(), graph.End() - graph.Begin()), size);
}

Indices LaneIndex(const Grouping &grouping, const Array &index, const std::string &caller, int64_t lane) {
  const int64_t count = grouping.layout == Layout::kCsr ? grouping.segments + 1 : grouping.length;
  const int64_t offset = lane == 0 ? 0 : grouping.IndexOffset(lane);
  Indices run = Indices(index, caller, IndexName(grouping.layout)).Slice(offset, count, grouping.index_step);
  run.is_padded = grouping.is_padded;
  return run;
}

void ForEachLane(int64_t lanes, int64_t bytes, const std::function<void(int64_t)> &body) {
  bytes += 1024;  // what setting up a lane costs
  const auto run = [&](int64_t begin, int64_t end) {
    for (int64_t lane = begin; lane < end; ++lane) body(lane);
  };
  if (lanes > 1 && (lanes >= 4 * NumThreads() || TaskCount(bytes) == 1)) return ParallelRanges(lanes, bytes, run);
  run(0, lanes);
}

void ForEachLane(const Grouping &grouping, const Array &index, const std::string &caller, Need need,
                 const std::function<void(int64_t, const Segments &)> &body, const char *rows) {
  const auto segments_of = [&](int64_t lane) {
    return LaneSegments(grouping, LaneIndex(grouping, index, caller, lane), need, rows);
  };
  if (grouping.Lanes() == 0 || grouping.length == 0)
    CheckUnused(grouping, Indices(index, caller, IndexName(grouping.layout)), rows);
  if (grouping.Lanes() == 0) return;
  // With no features there is nothing to compute, but a bad index is still an error.
  const bool has_work = grouping.features > 0;
  const int64_t visited = need == Need::kOccupied && SortsByComparison(grouping.length, grouping.segments)
                              ? grouping.length
                              : grouping.segments;
  const int64_t bytes = (grouping.length + visited) * (grouping.features + 1) * 4;
  if (grouping.SharesIndex()) {
    const LaneSegments shared = segments_of(0);
    if (has_work) ForEachLane(grouping.Lanes(), bytes, [&](int64_t lane) { body(lane, shared); });
    return;
  }
  ForEachLane(grouping.Lanes(), bytes, [&](int64_t lane) {
    const LaneSegments own = segments_of(lane);
    if (has_work) body(lane, own);
  });
}

}  // namespace gnn::cpu
