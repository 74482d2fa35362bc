// Splitting segments into cache-sized tiles, and tiles among threads.
//
// Where a segment is cut depends on the problem alone, and its parts are merged in order, so the bits of a result
// never depend on the number of threads.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "kernel/cpu/engine/index/segments.h"
#include "kernel/cpu/engine/tuning.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {

// 0, 1, 2, ... for a tile and its look-ahead: consecutive rows as a list of picks, so that one loop serves both.
const int64_t *Consecutive();

// Runs of positions, from consecutive segments.
struct Tile {
  int64_t first_segment = 0, first_position = 0;
  int64_t runs = 0;
  // Run i is positions first_position + bounds[i] to first_position + bounds[i + 1]. A vector may run past the last.
  int32_t bounds[kMostTileRuns + 1 + kMostVectorBytes / sizeof(int32_t)];

  int64_t Positions() const { return bounds[runs]; }
  Rows SegmentRows() const { return {first_segment, runs}; }
  Rows PositionRows() const { return {first_position, Positions()}; }
  void SetPart(int64_t segment, int64_t begin, int64_t end) {
    first_segment = segment, first_position = begin, runs = 1;
    bounds[0] = 0, bounds[1] = static_cast<int32_t>(end - begin);
  }
  // Takes as many whole segments, from `segment` up to `end`, as the limits allow: none if the first is too long.
  void SetWhole(const Indices &offsets, int64_t segment, int64_t end, int64_t most_rows, int64_t most_runs);
  // Takes positions from `begin` up to at most `end`, with the first and last runs cut to fit.
  void SetWithin(const Indices &offsets, int64_t begin, int64_t end);
};

// Sets out[i], in a Buffer, to the segment of the tile's position i. Each run writes whole blocks and lets the next
// overwrite the excess, so that most runs take the same one trip round the loop.
template <class I>
GNN_INLINE void SegmentNumbers(const Tile &tile, I *out) {
  constexpr int kBlock = kCacheLine / sizeof(I);
  for (int64_t run = 0, runs = tile.runs, first = tile.first_segment; run < runs; ++run) {
    I *to = out + tile.bounds[run], *const end = out + tile.bounds[run + 1];
    do {
      Unroll<kBlock>([&](auto j) GNN_LAMBDA { to[j] = static_cast<I>(first + run); });
      to += kBlock;
    } while (to < end);
  }
}

// The most rows and runs in one tile, and the memory traffic of one row.
struct Tiling {
  int64_t rows, runs, row_bytes;

  // For rows of `width`, and no larger than `segments` needs.
  Tiling(const Segments &segments, int64_t width, TileSize size);
};

// Segments `first_segment` to `last_segment`, and of them only positions `begin` to `end`.
struct Span {
  int64_t first_segment, last_segment, begin, end;
};

// The tasks of one call. A hub is a segment too long to leave to one thread.
struct Schedule {
  // The parts of the hubs, each with one segment, in order.
  std::vector<Span> hub_parts;
  // All segments; whoever walks them skips the hubs.
  std::vector<Span> ranges;
  int64_t hub_length;

  Schedule(const Segments &segments, const Tiling &tiling);
};

// body(tile) for each part of `span`, which lies in one segment.
template <class Body>
void ForEachPart(const Span &span, const Tiling &tiling, Tile &tile, Body &&body) {
  for (int64_t begin = span.begin; begin < span.end; begin += tiling.rows) {
    tile.SetPart(span.first_segment, begin, std::min(begin + tiling.rows, span.end));
    body(tile);
  }
}

// whole(tile) for the short segments of `range`, and long_one(span) for each of the others that is not a hub.
template <class Whole, class LongOne>
void Walk(const Segments &segments, const Span &range, const Tiling &tiling, int64_t hub_length, Tile &tile,
          Whole &&whole, LongOne &&long_one) {
  for (int64_t segment = range.first_segment; segment < range.last_segment;) {
    tile.SetWhole(segments.offsets, segment, range.last_segment, tiling.rows, tiling.runs);
    if (tile.runs > 0) {
      segment += tile.runs;
      whole(tile);
      continue;
    }
    const Span span{segment, segment + 1, segments.offsets[segment], segments.offsets[segment + 1]};
    if (span.end - span.begin <= hub_length) long_one(span);
    ++segment;
  }
}

// For work in which positions do not depend on each other: make_worker()(tile) for every tile.
template <class MakeWorker>
void MapTiles(const Segments &segments, const Tiling &tiling, const MakeWorker &make_worker) {
  const Schedule schedule(segments, tiling);
  const auto parts = static_cast<int64_t>(schedule.hub_parts.size());
  ParallelFor(parts + static_cast<int64_t>(schedule.ranges.size()), [&](int64_t task) {
    auto worker = make_worker();
    Tile tile;
    const auto by_parts = [&](const Span &span) { ForEachPart(span, tiling, tile, worker); };
    if (task < parts) return by_parts(schedule.hub_parts[task]);
    Walk(segments, schedule.ranges[task - parts], tiling, schedule.hub_length, tile, worker, by_parts);
  });
}

// For work that needs all of a segment. A Worker is made from `problem` for each task, owns its scratch, and has:
//   void Whole(tile)                     everything, for a tile of whole segments
//   Summary Summarise(tile)              of one part of a long segment
//   void Merge(summary, next)            folds in the part that follows
//   void Finish(span, summary)           the segment's own results, once all parts are in
//   bool kMayWritePositions              and if so, called when problem.WritesPositions():
//   void Apply(tile, span, summary)      the results by position of one part of the segment `span`
template <class Worker, class Problem>
void ReduceTiles(const Segments &segments, const Tiling &tiling, const Problem &problem) {
  using Summary = typename Worker::Summary;
  const auto summarise = [&](Worker &worker, const Span &span, Tile &tile) {
    std::optional<Summary> summary;
    ForEachPart(span, tiling, tile, [&](const Tile &part) {
      summary ? worker.Merge(*summary, worker.Summarise(part)) : static_cast<void>(summary = worker.Summarise(part));
    });
    return std::move(*summary);
  };
  const auto apply = [&](Worker &worker, const Span &span, const Span &segment, const Summary &summary, Tile &tile) {
    if constexpr (Worker::kMayWritePositions) {
      if (!problem.WritesPositions()) return;
      ForEachPart(span, tiling, tile, [&](const Tile &part) { worker.Apply(part, segment, summary); });
    }
  };

  const Schedule schedule(segments, tiling);
  const std::vector<Span> &hub_parts = schedule.hub_parts;
  const auto parts = static_cast<int64_t>(hub_parts.size());
  std::vector<Summary> summaries(parts);
  ParallelFor(parts + static_cast<int64_t>(schedule.ranges.size()), [&](int64_t task) {
    Worker worker(problem, segments, tiling);
    Tile tile;
    if (task < parts) return static_cast<void>(summaries[task] = summarise(worker, hub_parts[task], tile));
    const auto whole = [&](const Tile &short_ones) { worker.Whole(short_ones); };
    Walk(segments, schedule.ranges[task - parts], tiling, schedule.hub_length, tile, whole, [&](const Span &span) {
      Summary summary = summarise(worker, span, tile);
      worker.Finish(span, summary);
      apply(worker, span, span, summary, tile);
    });
  });
  if (parts == 0) return;

  // Each hub's summary gathers in that of its first part.
  std::vector<int64_t> firsts(parts);
  std::vector<Span> hubs = hub_parts;
  Worker merger(problem, segments, tiling);
  for (int64_t part = 0; part < parts; ++part) {
    const bool follows = part > 0 && hub_parts[part - 1].first_segment == hub_parts[part].first_segment;
    const int64_t first = firsts[part] = follows ? firsts[part - 1] : part;
    if (follows) merger.Merge(summaries[first], summaries[part]);
    hubs[first].end = hub_parts[part].end;
    if (hubs[first].end == segments.offsets[hubs[first].last_segment]) merger.Finish(hubs[first], summaries[first]);
  }
  if constexpr (Worker::kMayWritePositions) {
    ParallelFor(problem.WritesPositions() ? parts : 0, [&](int64_t part) {
      Worker worker(problem, segments, tiling);
      Tile tile;
      apply(worker, hub_parts[part], hubs[firsts[part]], summaries[firsts[part]], tile);
    });
  }
}

}  // namespace gnn::cpu
