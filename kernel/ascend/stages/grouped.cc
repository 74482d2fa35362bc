#include "kernel/ascend/stages/grouped.h"

#include <algorithm>

#include "kernel/ascend/stages/check.h"
#include "kernel/ascend/stages/index_maps.h"
#include "kernel/ascend/stages/sort.h"
#include "kernel/common/error.h"

namespace gnn::ascend {
namespace {

// Segments per item above which they are worth a search for each item's new number.
constexpr int64_t kSparse = 4;

// Neighbouring axes that step through the index as one are joined.
LanedIndex ByLane(const Job &job, const IndexArray &first, const Grouping &problem) {
  LanedIndex index = Shared(first);
  for (size_t axis = 0; axis < problem.lane_shape.size(); ++axis) {
    const int64_t length = problem.lane_shape[axis], stride = problem.lane_strides[axis];
    if (index.rank == 0 || index.strides[index.rank - 1] != length * stride) {
      if (index.rank == kMaxRank) {
        FailValue(job.caller(), "on Ascend, an index can broadcast over at most ", kMaxRank, " separate axes");
      }
      index.shape[index.rank++] = 1;
    }
    index.shape[index.rank - 1] *= length;
    index.strides[index.rank - 1] = stride;
  }
  return index;
}

// The distinct runs of an index as its lanes.
LanedIndex WithoutBroadcast(const LanedIndex &index) {
  LanedIndex runs = index;
  for (int64_t axis = 0; axis < index.rank; ++axis) {
    if (index.strides[axis] == 0) runs.shape[axis] = 1;
  }
  return runs;
}

// An array with `entries` entries for each distinct run of `like`, seen from the lanes of `like`.
LanedIndex PerRun(const LanedIndex &like, const IndexArray &first, int64_t entries) {
  LanedIndex index = like;
  index.first = first;
  int64_t stride = entries * first.step;
  for (int64_t axis = like.rank - 1; axis >= 0; --axis) {
    if (like.strides[axis] == 0) continue;
    index.strides[axis] = stride;
    stride *= like.shape[axis];
  }
  return index;
}

}  // namespace

Grouped CheckGrouping(Job &job, const Grouping &problem, const Array &index, const std::string &positions) {
  Grouped grouped{problem, {{}, {}, problem.Lanes(), problem.length, problem.segments}, {}, {}};
  IndexArray first = IndexOf(index);
  first.step = problem.index_step;
  (problem.layout == Layout::kCsr ? grouped.segments.ptr : grouped.owner) = ByLane(job, first, problem);

  const char *name = IndexName(problem.layout);
  if (problem.layout == Layout::kCsr) {
    grouped.segments.verdict = CheckOffsets(job, name, index, problem.length, "rows of " + positions);
  } else if (problem.layout == Layout::kCoo) {
    grouped.segments.verdict = CheckSorted(job, name, index, problem.segments);
  } else if (problem.is_padded) {
    CheckPadded(job, name, index, problem.segments);
  } else {
    CheckRange(job, name, index, problem.segments);
  }
  return grouped;
}

void BuildOffsets(Job &job, Grouped &grouped, bool may_renumber) {
  const Grouping &problem = grouped.problem;
  if (problem.layout == Layout::kCsr) return;

  LanedIndex keys = WithoutBroadcast(grouped.owner);
  const int64_t runs = Product(Shape(keys.shape, keys.shape + keys.rank), 0, keys.rank);
  const bool renumber = may_renumber && problem.segments / kSparse > problem.length;
  const int64_t count = grouped.segments.count = renumber ? problem.length : problem.segments;
  // No workspace is this large, so the limit only keeps the addition from overflowing.
  const IndexArray ptr = job.NewIndex({runs, std::min(count, INT64_MAX - 1) + 1});
  if (problem.layout == Layout::kScatter) {
    const int64_t top = problem.is_padded ? problem.segments : std::max<int64_t>(problem.segments - 1, 0);
    const Sorted sorted = Sort(job, {keys, runs, problem.length, top, {}, problem.is_padded});
    keys = PerRun(keys, sorted.keys, problem.length);
    grouped.order = PerRun(grouped.owner, sorted.order, problem.length);
  }
  if (renumber) {
    const auto rank = [&](const LanedIndex &values) {
      const IndexArray ranks = job.NewIndex({runs, problem.length});
      RankAmongKeys(job, keys, WithoutBroadcast(values), runs, problem.length, problem.segments, ranks);
      return PerRun(values, ranks, problem.length);
    };
    grouped.owner = rank(grouped.owner);
    keys = problem.layout == Layout::kScatter ? rank(keys) : WithoutBroadcast(grouped.owner);
  }
  OffsetsOfKeys(job, keys, runs, problem.length, count, ptr);
  grouped.segments.ptr = PerRun(grouped.owner, ptr, count + 1);
}

}  // namespace gnn::ascend
