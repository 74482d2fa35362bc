// Loop::kExactMean. An integer mean floors the exact sum, which for int64 needs 128 bits.
#include "kernel/cpu/engine/reduce/reduction.h"

namespace gnn::cpu::GNN_ISA {
namespace {

class ExactMeanWorker {
 public:
  __extension__ using Exact = __int128;
  using Summary = std::vector<Exact>;
  static constexpr bool kMayWritePositions = false;

  ExactMeanWorker(const Reduction &reduction, const Segments &segments, const Tiling &tiling)
      : reduction_(reduction),
        segments_(segments),
        width_(reduction.source.width),
        picks_(tiling.rows + kLookAhead),
        rows_(tiling.rows * width_),
        values_(tiling.runs * width_) {}

  void Whole(const Tile &tile) {
    Stage(tile);
    Write(tile.SegmentRows(), [&](int64_t run, int64_t column) {
      return std::pair(Sum(tile, run, column), int64_t{tile.bounds[run + 1] - tile.bounds[run]});
    });
  }

  Summary Summarise(const Tile &tile) {
    Stage(tile);
    Summary sums(width_);
    for (int64_t column = 0; column < width_; ++column) sums[column] = Sum(tile, 0, column);
    return sums;
  }

  void Merge(Summary &summary, const Summary &next) const {
    for (int64_t column = 0; column < width_; ++column) summary[column] += next[column];
  }

  void Finish(const Span &span, const Summary &summary) {
    Write({span.first_segment, 1},
          [&](int64_t, int64_t column) { return std::pair(summary[column], span.end - span.begin); });
  }

 private:
  void Stage(const Tile &tile) {
    LoadRows(reduction_.source, segments_.RowsAt(tile.first_position, tile.Positions(), picks_.get()), rows_.get());
  }

  Exact Sum(const Tile &tile, int64_t run, int64_t column) const {
    Exact sum = 0;
    for (int64_t i = tile.bounds[run]; i < tile.bounds[run + 1]; ++i) sum += rows_[i * width_ + column];
    return sum;
  }

  template <class SumAndLength>
  void Write(Rows segments, SumAndLength sum_and_length) {
    const ReductionOutput &output = reduction_.output;
    output.start ? LoadRows(output.start, segments, values_.get())
                 : static_cast<void>(std::fill_n(values_.get(), segments.count * width_, 0));
    for (int64_t run = 0; run < segments.count; ++run) {
      for (int64_t column = 0; column < width_; ++column) {
        int64_t &value = values_[run * width_ + column];
        const auto [sum, length] = sum_and_length(run, column);
        const Exact total = sum + value, divisor = std::max<int64_t>(length, 1);
        value = static_cast<int64_t>(total >= 0 ? total / divisor : -((divisor - 1 - total) / divisor));
      }
    }
    StoreRows(output.values, segments, values_.get());
  }

  const Reduction &reduction_;
  const Segments &segments_;
  const int64_t width_;
  Buffer<int64_t> picks_, rows_, values_;
};

}  // namespace

void RunExactMean(const Reduction &reduction, const Segments &segments, const Tiling &tiling) {
  ReduceTiles<ExactMeanWorker>(segments, tiling, reduction);
}

}  // namespace gnn::cpu::GNN_ISA
