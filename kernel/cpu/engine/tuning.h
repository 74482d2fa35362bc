// Every threshold of the CPU engine, and all that depends on who made the CPU.
//
// A special path stays only if it gains 10% on some case. Each "gain" is the time without it over the time with it, in
// one run on two cores of a Zen 3 with AVX2 unless another CPU is named. Cases are named as in benchmarks/operators.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernel/common/enums.h"
#include "kernel/cpu/engine/view/rows.h"
#include "kernel/cpu/runtime/processor.h"
#include "kernel/cpu/simd/unroll.h"

namespace gnn::cpu {

// ---- Caches

// Whether an array outgrows the second-level cache, so that prefetching pays.
GNN_INLINE constexpr bool IsLarge(int64_t bytes) { return bytes >= 512 << 10; }

// Whether rows picked at random from it often come from memory.
GNN_INLINE constexpr bool IsFar(int64_t bytes) { return bytes >= 8 << 20; }

// ---- Streaming: stores that bypass the cache

// An output this large will not be in the cache when it is next read.
// Gain 1.58 on segment_max/pubmed/w256 by way of scratch. Skipping the scratch gains 1.56 more on gather/github/w64,
// and 1.12 on spmm_mean/powerlaw/w33.
GNN_INLINE constexpr bool IsStreamed(int64_t bytes) { return bytes >= 16 << 20; }

// Smaller results would push the rows that they are picked from out of the last-level cache.
// Gain 1.16 on spmm_mean/powerlaw/w33.
GNN_INLINE constexpr bool IsStreamedAfterPicks(int64_t bytes) { return bytes >= 4 << 20; }

// A shorter row is repeated over its segment faster in scratch. Gain 1.18 on gather/hub/w16.
constexpr int64_t kFewestStreamedRepeatBytes = kCacheLine + 1;

// ---- Prefetching

// How far ahead of a sequential read: beyond the reach of the hardware's own prefetcher, which 2 to 4 KiB disturbs.
// Gain 1.12 on segment_max/github/w16, 1.13 on scatter_sum/github/w16, and 1.14 on the edge_scale of an sddmm.
constexpr int64_t kStreamAhead = 8192;

// Intel's prefetcher runs only a few lines ahead in a page, but follows many pages. Gain 1.3 on large CSR reductions,
// on Ice Lake.
GNN_INLINE bool SpreadsStreams() { return kCore == Core::kIntel; }

// By a line's place in its page, how far on lies the line to prefetch when it is read. Together they ask for every line
// once, but from eight pages in turn, each an eighth further through than the next. The table is there twice over.
constexpr int kPageLines = 4096 / kCacheLine;
inline constexpr auto kSpreadLeads = [] {
  constexpr int kPages = 8, kShare = kPageLines / kPages;
  std::array<int32_t, 2 * kPageLines> leads{};
  for (int i = 0; i < 2 * kPageLines; ++i) {
    const int line = i % kPageLines, page = line % kPages;
    leads[i] = kStreamAhead + (page * kPageLines + (kPages - 1 - page) * kShare + line / kPages - line) * kCacheLine;
  }
  return leads;
}();

// How many picks ahead a row is prefetched.
// Gain 1.46 on spmm_sum/github/w64, 1.55 on sddmm/github/w64, and 1.42 on a gather by an unsorted index at that size.
constexpr int64_t kPickLead = 20;

// The same for Loop::kListed, whose steps are shorter.
constexpr int64_t kListedLead = 28;

// The cache level that it is fetched to, as is a row of a scatter's table. The first is known to gain only with
// AVX-512: on a Zen 5, 1.45 on spmm_mean/powerlaw/w33, 1.15 on spmm_sum/github/w64, and 1.13 on scatter_sum/github/w64.
constexpr int PickLevel(Isa isa) { return isa == Isa::kAvx512 ? 1 : 2; }

// The hardware follows a longer row by itself.
constexpr int64_t kMostPrefetchedBytes = 16 * kCacheLine;

// So many copies of rows this short are in flight at once that they do their own prefetching.
// Reading their keys ahead instead gains 1.39 on a gather by an unsorted index, github/w1.
constexpr int64_t kMostUnprefetchedBytes = 16;
GNN_INLINE constexpr bool PrefetchesCopies(int64_t array_bytes, int64_t row_bytes) {
  return row_bytes <= kMostUnprefetchedBytes ? IsFar(array_bytes) : IsLarge(array_bytes);
}

// ---- Tiles

constexpr int64_t kMostTileRows = 2048, kMostTileRuns = 1024;

struct TileSize {
  // About this many elements are read, in at least this many rows, for at most this many elements of results.
  int64_t elements, fewest_rows, results = 4096;
};

// Rows that are read where they lie need no scratch, and nor do streamed results.
constexpr TileSize kReductionTile{1 << 17, 64, 1 << 13}, kStreamedTile{1 << 17, 64, 1 << 17};
// Long enough that each quarter is a stream.
constexpr TileSize kQuartersTile{1 << 18, 64, 1 << 14};
// These keep their scratch in the first-level cache.
constexpr TileSize kStagedTile{1 << 12, 16}, kExactMeanTile{1 << 12, 8}, kStatisticTile{1 << 12, 64};
constexpr TileSize kProductTile{1 << 12, 8};
constexpr int64_t kGatherTileBytes = 16 << 10, kSddmmTileElements = 2048;
constexpr int64_t kAttentionTileScores = 1 << 13, kAttentionTileResults = 1 << 14;

// Several passes over wide rows take this much at a time, so that memory is still read nearly in order.
constexpr int64_t kPassBytes = 32 << 10;

// A hub has more than one in this many of all positions, which bounds the scratch for the hubs' summaries.
constexpr int64_t kHubShare = 256, kFewestHubTiles = 4;

// ---- The loops over runs

// The widest row, a power of two, that is packed several to a vector.
// Gain 3.2 on segment_sum/github/w1, and 2.2 on w4.
constexpr int MostPackedColumns(Isa isa, Reduce reduce, int64_t accumulator_bytes) {
  return reduce == Reduce::kMul ? 0 : accumulator_bytes == 8 ? 1 : VectorBytes(isa) / 8;
}

// Picked rows up to this long are copied side by side, to be packed.
// Gain 1.40 on spmm_sum/github/w1, and 1.29 on w2.
constexpr int64_t kMostStagedBytes = 8;

// Whether consecutive rows are read as four streams. Gain 1.15 on segment_sum/github/w64, and 1.37 on even/w256. One
// stream keeps memory busy with AVX-512, and with Intel's spread prefetches; narrower vectors have not been measured.
constexpr bool HasQuarters(Isa isa) { return isa == Isa::kAvx2; }
GNN_INLINE bool SuitsQuarters(Isa isa, int64_t source_bytes, int64_t element_bytes, int64_t width) {
  return HasQuarters(isa) && kCore != Core::kIntel && source_bytes >= 32 << 20 && element_bytes <= 4 &&
         width * element_bytes >= (element_bytes == 2 ? 4 : 2) * kCacheLine;
}

// A loop holds a row's running results in registers, so it is built once for each count of vectors that it takes in
// one pass. Those copies are most of the time that a build takes, and so only the loops in most use have every count.
struct VectorCounts {
  static constexpr int kMost = 8;
  // Bit n - 1 stands for n vectors.
  unsigned bits;

  GNN_INLINE constexpr bool Has(int64_t vectors) const { return vectors <= kMost && (bits >> (vectors - 1) & 1); }
};

enum class Use { kRare, kCommon, kHot };

// Args take half of the registers. The baseline runs only where the CPU has none of the other instruction sets.
constexpr VectorCounts BuiltCounts(Isa isa, Use use, bool with_arg) {
  constexpr unsigned kByUse[] = {0b11, 0b10001011, 0b11111111};
  const int level = std::max(static_cast<int>(use) - (isa == Isa::kBaseline), 0);
  return {kByUse[level] & (with_arg ? 0b1111u : 0b11111111u)};
}

// ---- Special paths with no threshold
//
//   Loop::kWide                            1.44  segment_sum/even/w256
//   Loop::kListed                          1.31  spmm_sum/github/w64, on one core of a Zen 5 with AVX-512
//   Sink::kOutput                          1.30  spmm_sum/pubmed/w32
//   Weights::kPerRow                       1.50  spmm_weighted/hub/w64
//   Weights::kFewHeads                     1.12  spmm_weighted/github/w32 with 8 heads
//   a softmax tried without its maximum    1.52  softmax/github/w1
//   prefetching what is Upcoming           1.11  softmax/hub/w16
//   sddmm unrolled by vectors              1.35  sddmm/github/w64
//   sddmm with several heads to a vector   1.61  sddmm/github/w16 with 4 heads
//   prefetching the args of a gather       1.20  the gradient of scatter_max/github/w16
//   prefetching an index of full shape     1.17  scatter_sum/pubmed/w64

// ---- Matrix products

// The results that are held in registers: so many rows of at most so many vectors.
constexpr int ProductVectors(Isa isa) { return isa == Isa::kAvx512 || isa == Isa::kNeon ? 4 : 2; }
constexpr int ProductRows(int vectors) { return vectors <= 1 ? 8 : 6; }

// The rows of a segment that are multiplied at once, by so many rows of its matrix as stay in the second-level cache.
constexpr int64_t kProductTileRows = 48, kProductDepth = 512;

// Whether a right factor is first copied into panels. Long rows would compete for a few sets of the cache, and
// a copy that is aligned repays itself after a few uses.
constexpr bool IsWorthPacking(int64_t row_bytes, int64_t uses) { return row_bytes > 512 || uses >= 24; }

// Zeros are skipped in a tile if so many of its rows hold fewer other values each than MostNonZeros. In half cycles,
// the dense loop takes one for a vector of products; the other 6 to search a vector, and 40 to end a row.
// Gain 2.6 on 2708 x 1433 x 64 with 1.3% non-zero, and 1.6 on 19717 x 500 x 64 with 10%: one Zen 5 core, AVX-512.
constexpr int64_t kZeroSamples = 4;
constexpr int64_t MostNonZeros(int64_t length, int64_t vectors, int64_t lanes) {
  return (length * vectors - 6 * length / lanes - 40) / std::max<int64_t>(5 * vectors, 10);
}

// A sum over rows takes a tile of them at once. It starts afresh after each stretch, which bounds its rounding error.
constexpr int64_t kSummedTileRows = 64, kSummedStretchRows = 512;

// The most rows of such a sum that one thread takes. Each piece needs a matrix of scratch, so they are few, and all of
// it stays smaller than the arguments.
constexpr int64_t SummedPieceRows(int64_t rows, int64_t shorter_side) {
  int64_t pieces = 1;
  while (pieces < 64 && rows / pieces >= std::max<int64_t>(pieces < 8 ? 1024 : 4096, 2 * shorter_side)) pieces *= 2;
  return std::clamp<int64_t>((rows + pieces - 1) / pieces, 1, std::max<int64_t>(1 << 14, shorter_side));
}

// How many rows of its result are summed at once: few enough for the second-level cache, and to busy every thread.
constexpr int64_t SummedBand(int64_t height, int64_t row_bytes, int64_t pieces, int64_t threads) {
  const int64_t bands = std::max((height * row_bytes >> 19) + 1, (threads + pieces - 1) / pieces);
  return std::min(height, ((height - 1) / bands / kProductTileRows + 1) * kProductTileRows);
}

// The wider factor of a long sum goes on the left, where it is not copied and its zeros can be skipped, unless the
// other would fill few of a vector's lanes.
constexpr bool SwapsFactors(int64_t rows, int64_t left, int64_t right, int64_t lanes) {
  const bool wants_wider_left = 2 * std::min(left, right) > lanes || std::max(left, right) > 128;
  return rows >= 256 && (wants_wider_left ? right > left : left > right);
}

// Reading or writing a segment's matrix takes about as long as multiplying so many rows by it.
constexpr int64_t kProductSetUpRows = 8;

// ---- Products on edges

// With this many edges to a row, the gradient of a maximum follows each result to its winner, and skips the other
// edges.
constexpr int64_t kFewestEdgesToFollowWinners = 6;

// ---- Neighbour search

// A tree repays its building from about this many points and queries.
constexpr int64_t kFewestTreePoints = 192, kFewestTreeQueries = 64;

// In more dimensions it depends on how the points lie, so a large cloud is probed with a few queries.
constexpr int64_t kMostSureDims = 4, kMostProbedDims = 128, kFewestProbedPoints = 2048, kProbes = 16;

// How many blocks a sweep covers in the time that a descent takes for one leaf.
constexpr int64_t kLeafCost = 6;

// A descent is long once it has opened this many leaves more than it seeks points. Turning a tree's boxes costs as much
// as opening the second number for each point.
constexpr int64_t kLongDescent = 64, kLeavesToTurnPoint = 16;

// Queries that are not the points are worth putting in order once the tree outgrows the first-level cache.
constexpr int64_t kFewestPointsToOrderQueries = 8192;

// ---- Scatters

// Sorting costs the same at any width, and then no row of the output is touched twice. That pays for long rows, and for
// shorter ones if they are few to a segment or the tables would outgrow the cache.
// Tables gain 2.2 on scatter_sum/github/w16.
constexpr bool IsBetterSorted(int64_t length, int64_t segments, int64_t features) {
  return features > 32 && (features > 128 || length < 8 * segments || segments > (3 << 20) / features);
}

// Whether sorting the rows by comparison costs less than counting them into all segments.
constexpr bool SortsByComparison(int64_t length, int64_t segments) { return segments / 16 > length; }

// A table costs about as much to clear and merge as two rows per segment do to fold in.
constexpr int64_t CountTables(int64_t lanes, int64_t length, int64_t segments, int64_t features) {
  const int64_t most = std::min(length * features >> 16, length / std::max<int64_t>(segments, 1) / 2) / lanes;
  return most < 2 ? 1 : std::clamp<int64_t>(most / 8 / 2 * 2, 2, 16);
}

// Whether float sums of one column go to doubles, which need no counts.
// Gain 1.83 on scatter_sum/github/w1.
constexpr bool SumsElements(int64_t length, int64_t segments) { return length >= 4 * segments; }

// Whether rows of a table often come from memory. There are usually two tables.
GNN_INLINE constexpr bool IsFarTable(int64_t rows, int64_t row_bytes) { return IsFar(2 * rows * row_bytes); }

// How many rows ahead a table's are prefetched.
// Gain 1.58 on scatter_sum/github/w64, and 1.97 on one column of a far table.
GNN_INLINE constexpr int64_t TableLead(int64_t row_bytes) { return std::clamp<int64_t>(2560 / row_bytes, 6, 32); }

// Rows up to this long are prefetched all the way to the first level. Gain 1.10 on scatter_max/github/w4.
constexpr int kMostTinyBytes = 16;

// The loop is unrolled for rows of 1, 2, ... vectors, in this many powers of two. Gain 1.26 on scatter_sum/github/w8.
constexpr int kFixedPitches = 2;

// A row up to this long is folded into a table as one vector of just its size.
constexpr int MostShortBytes(Isa isa) { return isa == Isa::kAvx512 ? 32 : 16; }

// Neighbouring groups are taken together, so that whole cache lines of the source are used.
constexpr int64_t kTableBlockColumns = 16;

// Up to this width a scatter's softmax uses tables too; beyond it, the extra passes cost more than the sort.
// Gain 1.97 on scatter_softmax/github/w4.
constexpr bool SuitsTableSoftmax(int64_t length, int64_t segments, int64_t features) {
  return features <= 32 && segments <= 4 * length;
}

}  // namespace gnn::cpu
