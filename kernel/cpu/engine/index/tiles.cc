#include "kernel/cpu/engine/index/tiles.h"

#include <array>

namespace gnn::cpu {

const int64_t *Consecutive() {
  static constexpr auto kRows = [] {
    std::array<int64_t, kMostTileRows + kLookAhead> rows{};
    for (size_t i = 0; i < rows.size(); ++i) rows[i] = static_cast<int64_t>(i);
    return rows;
  }();
  return kRows.data();
}

void Tile::SetWhole(const Indices &offsets, int64_t segment, int64_t end, int64_t most_rows, int64_t most_runs) {
  first_segment = segment;
  offsets.Visit([&](const auto *all) {
    const auto *offset = all + segment;
    const int64_t first = offset[0];
    int64_t count = std::min(most_runs, end - segment);
    if (offset[count] - first > most_rows) {
      // A search with no branch to mispredict.
      int64_t fits = 0;
      for (int64_t range = count; range > 1; range -= range / 2) {
        fits += offset[fits + range / 2] - first <= most_rows ? range / 2 : 0;
      }
      count = fits;
    }
    for (int64_t i = 0; i <= count; ++i) bounds[i] = static_cast<int32_t>(offset[i] - first);
    first_position = first, runs = count;
  });
}

void Tile::SetWithin(const Indices &offsets, int64_t begin, int64_t end) {
  first_segment = offsets.UpperBound(begin) - 1, first_position = begin;
  runs = std::min(kMostTileRuns, offsets.UpperBound(end - 1) - first_segment);
  offsets.Visit([=, count = runs, first = first_segment](const auto *all) {
    for (int64_t i = 0; i <= count; ++i)
      bounds[i] = static_cast<int32_t>(std::clamp<int64_t>(all[first + i], begin, end) - begin);
  });
}

Tiling::Tiling(const Segments &segments, int64_t width, TileSize size) : row_bytes(4 * width + 4) {
  width = std::max<int64_t>(width, 1);
  rows = std::clamp(size.elements / width, size.fewest_rows, kMostTileRows);
  rows = std::clamp<int64_t>(segments.End() - segments.Begin(), 1, rows);
  runs = std::clamp<int64_t>(std::min(size.results / width, segments.Count()), 1, kMostTileRuns);
}

Schedule::Schedule(const Segments &segments, const Tiling &tiling) {
  const Indices &offsets = segments.offsets;
  const int64_t begin = segments.Begin(), end = segments.End(), count = segments.Count();
  hub_length = std::max(kFewestHubTiles, (end - begin) / kHubShare / tiling.rows + 1) * tiling.rows;

  // A hub covers at least one of these positions, so there is no need to look at every segment.
  int64_t hub_positions = 0;
  for (int64_t probe = begin + hub_length; probe < end; probe += hub_length) {
    const int64_t segment = offsets.UpperBound(probe) - 1, first = offsets[segment], last = offsets[segment + 1];
    if (last - first <= hub_length || (!hub_parts.empty() && hub_parts.back().first_segment == segment)) continue;
    for (int64_t part = first; part < last; part += hub_length) {
      hub_parts.push_back({segment, segment + 1, part, std::min(part + hub_length, last)});
    }
    hub_positions += last - first;
  }

  // Ranges of equal cost, counting one for each segment and one for each position outside the hubs.
  const int64_t cost = end - begin - hub_positions + count, tasks = TaskCount(cost * tiling.row_bytes);
  std::vector<int64_t> skipped(hub_parts.size() + 1, 0);
  for (size_t i = 0; i < hub_parts.size(); ++i) skipped[i + 1] = skipped[i] + hub_parts[i].end - hub_parts[i].begin;
  const auto cost_before = [&](int64_t segment) {
    const auto later = std::partition_point(hub_parts.begin(), hub_parts.end(),
                                            [&](const Span &part) { return part.first_segment < segment; });
    return offsets[segment] - begin - skipped[later - hub_parts.begin()] + segment;
  };
  for (int64_t task = 1, first = 0; first < count; ++task) {
    int64_t low = task == tasks ? count : first + 1, high = count;
    while (low < high) {
      const int64_t middle = (low + high) / 2;
      cost_before(middle) < cost / tasks *task ? low = middle + 1 : high = middle;
    }
    ranges.push_back({first, low, offsets[first], offsets[low]});
    first = low;
  }
}

}  // namespace gnn::cpu
