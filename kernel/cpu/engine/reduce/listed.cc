#include "kernel/cpu/engine/reduce/listed.h"

#include "kernel/cpu/engine/plan/plan.h"
#include "kernel/cpu/engine/rows/prefetch.h"
#include "kernel/cpu/simd/convert.h"
#include "kernel/cpu/simd/reducer.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// Each run takes passes of kVectors; none stands for a row that is shorter than one. The last pass and its last vector
// are moved back to end with the row. Returns the position of an entry that is out of range, or -1.
template <class T, class I, bool kIsWeighted, int kVectors>
int64_t SumRuns(const Tile &tile, const ListedRows &rows, bool divides, float *values) {
  constexpr int kWidth = kLanes<float>, kHeld = std::max(kVectors, 1);
  const int64_t width = rows.source.width, span = std::min<int64_t>(width, kHeld * kWidth);
  const int64_t last = kVectors == 0 ? 0 : span - kWidth;
  const auto offset = [=](int j) GNN_LAMBDA { return j == kHeld - 1 ? last : int64_t{j} * kWidth; };
  // From here on a row is out of range, or a vector from it would pass the end of the source.
  const uint64_t plain_rows = std::max<int64_t>(rows.source_rows - (kVectors == 0 ? (kWidth - 1) / width : 0), 0);
  const I *const index = static_cast<const I *>(rows.index.data) + tile.first_position;
  const I *const later = index + std::min(kListedLead, rows.index.count - tile.first_position - tile.Positions());
  const float *const weights = rows.weights;
  const bool is_by_source = rows.is_by_source;
  const T *const first = reinterpret_cast<const T *>(rows.source.data);

  for (int64_t run = 0, runs = tile.runs; run < runs; ++run, values += width) {
    const int64_t begin = tile.bounds[run], end = tile.bounds[run + 1];
    for (int64_t column = 0;; column = std::min(column + span, width - span)) {
      const T *const source = first + column;
      Vec<float> sums[kHeld] = {};
      for (int64_t i = begin; i < end; ++i) {
        const int64_t row = index[i], ahead = later[i] * width * sizeof(T);
        Prefetch<PickLevel(kIsa), kHeld * sizeof(Stored<T>)>(source, ahead);
        Prefetch<PickLevel(kIsa)>(source, ahead + span * sizeof(T) - 1);
        const auto add = [&](int j, Vec<float> value) GNN_LAMBDA {
          if constexpr (kIsWeighted) value *= weights[is_by_source ? row : i];
          sums[j] += value;
        };
        if (__builtin_expect(static_cast<uint64_t>(row) < plain_rows, true)) {
          Unroll<kHeld>([&](auto j) GNN_LAMBDA { add(j, Load(source + row * width + offset(j))); });
        } else if (kVectors == 0 && row >= 0 && row < rows.source_rows) {
          add(0, LoadBefore(source + row * width, reinterpret_cast<const T *>(rows.source.end)));
        } else {
          return tile.first_position + i;
        }
      }
      if (divides)
        Unroll<kHeld>([&](auto j) GNN_LAMBDA { sums[j] /= static_cast<float>(std::max<int64_t>(end - begin, 1)); });
      Unroll<kHeld>([&](auto j) GNN_LAMBDA { Store(values + column + offset(j), OneNaN<float>(sums[j])); });
      if (kVectors < 2 || column + span == width) break;
    }
  }
  return -1;
}

// With the most vectors that are built, up to an even share of as few passes as can be.
template <class T, class I>
auto LoopFor(int64_t vectors, bool is_weighted) {
  const int64_t passes = (vectors - 1) / VectorCounts::kMost + 1, share = (vectors + passes - 1) / passes;
  auto loop = is_weighted ? SumRuns<T, I, true, 0> : SumRuns<T, I, false, 0>;
  Unroll<VectorCounts::kMost>([&](auto i) GNN_LAMBDA {
    if constexpr (CountsFor(kIsa, kDTypeOf<T>, Reduce::kSum, Weights::kPerRow, false).Has(i + 1)) {
      if (share > i) loop = is_weighted ? SumRuns<T, I, true, i + 1> : SumRuns<T, I, false, i + 1>;
    }
  });
  return loop;
}

}  // namespace

void SumListed(const Tile &tile, const ListedRows &rows, bool divides, float *values) {
  const int64_t width = rows.source.width, vectors = width < kLanes<float> ? 0 : (width - 1) / kLanes<float> + 1;
  WithStoredType<float>(rows.source.dtype, [&](auto stored) {
    const auto choose = rows.index.wide ? LoopFor<decltype(stored), int64_t> : LoopFor<decltype(stored), int32_t>;
    const int64_t fault = choose(vectors, rows.weights != nullptr)(tile, rows, divides, values);
    if (fault >= 0) FailOutOfRange(rows.index.Entry(fault), rows.source_rows);
  });
}

}  // namespace gnn::cpu::GNN_ISA
