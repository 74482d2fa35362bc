#include "kernel/cpu/engine/reduction.h"

#include "kernel/cpu/engine/reduce_packed.h"
#include "kernel/cpu/engine/reduce_quarters.h"
#include "kernel/cpu/engine/reduce_runs.h"
#include "kernel/cpu/engine/spread.h"

namespace gnn::cpu::GNN_ISA {
namespace {

constexpr int64_t kTileElements = 1 << 17, kResultElements = 1 << 13;
constexpr int64_t kStagedTileElements = 1 << 12;

// Whether the source's rows are consecutive, not picked.
bool IsInOrder(const Reduction &reduction, const Segments &segments) {
  return !reduction.sources && segments.order.count == 0;
}

// Whether the rows are best loaded into dense scratch first: to widen small integers, or to pack short rows.
bool IsStaged(const Reduction &reduction, const Segments &segments) {
  const Matrix &source = reduction.source;
  if (!IsFloat(source.dtype) && source.dtype != DType::kInt64) return true;
  if (source.IsDense() && IsInOrder(reduction, segments)) return false;
  const bool is_weighted = reduction.weights || reduction.source_lengths;
  return source.width == 1 || (!is_weighted && source.dtype == DType::kFloat32 && source.RowBytes() <= 16 &&
                               IsPackable<float>(reduction.output.reduce, source.width));
}

bool IsQuartered(const Reduction &reduction, const Segments &segments) {
  return IsInOrder(reduction, segments) && !reduction.output.args &&
         SuitsQuarters(reduction.source, reduction.output.reduce);
}

bool IsStreamed(const Reduction &reduction, const Segments &segments) {
  const ReductionOutput &output = reduction.output;
  const bool is_weighted = reduction.weights || reduction.source_lengths;
  const bool is_plain = IsInOrder(reduction, segments);
  return !output.args && !output.start && !(is_weighted && IsExtremum(output.reduce)) &&
         !IsStaged(reduction, segments) && !IsQuartered(reduction, segments) &&
         CanStreamRuns(output.reduce, reduction.source, is_plain, reduction.weights.width, output.values);
}

template <class A>
class Worker {
 public:
  // The parts of a long float32 sum are merged in double, so that its error does not grow with its length.
  using Wide = std::conditional_t<std::is_integral_v<A>, A, double>;
  struct Summary {
    std::vector<Wide> values;
    std::vector<int64_t> args;
  };
  static constexpr bool kMayWritePositions = false;

  Worker(const Reduction &reduction, const Segments &segments, const Tiling &tiling)
      : reduction_(reduction),
        output_(reduction.output),
        segments_(segments),
        width_(reduction.source.width),
        heads_(reduction.weights ? reduction.weights.width : reduction.source_lengths.has_value()),
        is_streamed_(IsStreamed(reduction, segments)),
        picks_(tiling.rows + kLookAhead),
        weight_picks_(reduction.weight_order && reduction.weights ? tiling.rows + kLookAhead : 0),
        weights_(tiling.rows * heads_),
        staged_(IsStaged(reduction, segments) ? tiling.rows * width_ : 0),
        quarters_(IsQuartered(reduction, segments) ? QuartersScratch(tiling, width_) : 0),
        values_(is_streamed_ ? width_ : tiling.runs * width_),
        start_(output_.start ? tiling.runs * width_ : 0),
        winners_(output_.args || (heads_ > 0 && IsExtremum(output_.reduce)) ? tiling.runs * width_ : 0),
        args_(output_.args ? tiling.runs * width_ : 0) {}

  void Whole(const Tile &tile) {
    if (is_streamed_) return Accumulate(tile, values_.get(), output_.values.Row(tile.first_segment));
    // Rows of at least a vector are written exactly, so they can go straight to the output while the next are read.
    const bool is_final =
        !output_.start && output_.reduce != Reduce::kMean && width_ >= kLanes<A> && !output_.values.streaming;
    A *const direct = is_final ? output_.values.DenseFrom<A>(tile.first_segment) : nullptr;
    Accumulate(tile, direct ? direct : values_.get());
    const int64_t count = tile.runs * width_;
    if (output_.start) {
      LoadRows(output_.start, tile.SegmentRows(), start_.get());
      FoldStart(output_.reduce, start_.get(), count, values_.get(), winners_.get());
    }
    if (output_.reduce == Reduce::kMean) DivideByLength(tile.bounds, tile.runs, width_, values_.get());
    if (direct == nullptr) StoreRows(output_.values, tile.SegmentRows(), values_.get());
    if (!output_.args) return;
    ToArgs(tile, count, args_.get());
    StoreRows(output_.args, tile.SegmentRows(), args_.get());
  }

  Summary Summarise(const Tile &tile) {
    Accumulate(tile, values_.get());
    Summary summary{{values_.get(), values_.get() + width_}, std::vector<int64_t>(output_.args ? width_ : 0)};
    if (output_.args) ToArgs(tile, width_, summary.args.data());
    return summary;
  }

  void Merge(Summary &summary, Summary next) const {
    int64_t *const args = output_.args ? next.args.data() : nullptr;
    FoldStart(output_.reduce, summary.values.data(), width_, next.values.data(), args);
    for (int64_t i = 0; args != nullptr && i < width_; ++i) args[i] = args[i] < 0 ? summary.args[i] : args[i];
    summary = std::move(next);
  }

  void Finish(const Span &span, Summary &summary) {
    const Rows row{span.first_segment, 1};
    if (output_.start) {
      LoadRows(output_.start, row, start_.get());
      Summary start{{start_.get(), start_.get() + width_}, std::vector<int64_t>(summary.args.size(), output_.no_arg)};
      Merge(start, std::move(summary));
      summary = std::move(start);
    }
    const auto divisor = static_cast<Wide>(output_.reduce == Reduce::kMean ? span.end - span.begin : 1);
    for (int64_t i = 0; i < width_; ++i) values_[i] = static_cast<A>(summary.values[i] / divisor);
    StoreRows(output_.values, row, values_.get());
    if (!output_.args) return;
    std::copy(summary.args.begin(), summary.args.end(), args_.get());
    StoreRows(output_.args, row, args_.get());
  }

 private:
  void Accumulate(const Tile &tile, A *values, char *stream = nullptr) {
    const A empty = output_.template Empty<A>();
    if constexpr (std::is_floating_point_v<A>) {
      if (quarters_.get())
        return ReduceQuarters(output_.reduce, tile, reduction_.source, empty, values, quarters_.get());
    }
    const int64_t first = tile.first_position, count = tile.Positions();
    RunInput<A> input{reduction_.source,
                      reduction_.sources ? reduction_.sources->Pick(reduction_.source_rows, first, count, picks_.get())
                                         : segments_.RowsAt(first, count, picks_.get())};
    if (heads_ > 0) input.weights = ViewWeights(tile, input.rows), input.heads = heads_;
    if (staged_.get() != nullptr) {
      LoadRows(input.source, input.rows, staged_.get());
      // Only rows of one element are both staged and weighted.
      if (heads_ > 0)
        std::transform(staged_.get(), staged_.get() + count, input.weights, staged_.get(), std::multiplies<>());
      input = {Matrix::Scratch(staged_.get(), count, width_), {0, count}};
    }
    ReduceRuns(output_.reduce, tile, input, {empty, values, winners_.get(), stream});
  }

  const A *ViewWeights(const Tile &tile, Rows sources) {
    const std::optional<Indices> &order = reduction_.weight_order;
    if (reduction_.weights) {
      const Rows rows =
          order ? order->Pick(reduction_.weight_rows, tile.first_position, sources.count, weight_picks_.get())
                : tile.PositionRows();
      if (!reduction_.source_lengths) return ViewRows(reduction_.weights, rows, weights_.get());
      LoadRows(reduction_.weights, rows, weights_.get());
    } else {
      std::fill_n(weights_.get(), sources.count, A{1});
    }
    reduction_.source_lengths->Visit([=, weights = weights_.get(), heads = heads_](const auto *offsets) {
      for (int64_t i = 0; i < sources.count; ++i) {
        const auto length = static_cast<A>(offsets[sources.picks[i] + 1] - offsets[sources.picks[i]]);
        for (int64_t head = 0; head < heads; ++head) weights[i * heads + head] /= length;
      }
    });
    return weights_.get();
  }

  // From positions in the tile to positions in the source.
  void ToArgs(const Tile &tile, int64_t count, int64_t *args) const {
    const Int<A> *const winners = winners_.get();
    const int64_t none = output_.no_arg, first = tile.first_position;
    if (segments_.order.count == 0) {
      for (int64_t i = 0; i < count; ++i) args[i] = winners[i] < 0 ? none : first + winners[i];
    } else {
      for (int64_t i = 0; i < count; ++i) args[i] = winners[i] < 0 ? none : picks_[winners[i]];
    }
  }

  const Reduction &reduction_;
  const ReductionOutput &output_;
  const Segments &segments_;
  const int64_t width_, heads_;
  const bool is_streamed_;
  Buffer<int64_t> picks_, weight_picks_;
  Buffer<A> weights_, staged_, quarters_, values_, start_;
  Buffer<Int<A>> winners_;
  Buffer<int64_t> args_;
};

}  // namespace

void RunReduction(const Reduction &reduction, const Segments &segments) {
  const Matrix &source = reduction.source;
  if (!IsFloat(source.dtype) && reduction.output.reduce == Reduce::kMean) return RunIntegerMean(reduction, segments);
  const Tiling tiling =
      IsStreamed(reduction, segments)    ? Tiling(segments, source.width, kTileElements, 64, kTileElements)
      : IsQuartered(reduction, segments) ? QuartersTiling(segments, source.width)
      : IsStaged(reduction, segments)    ? Tiling(segments, source.width, kStagedTileElements, 16)
                                         : Tiling(segments, source.width, kTileElements, 64, kResultElements);
  WithAccumulator(source.dtype, [&](auto zero) { ReduceTiles<Worker<decltype(zero)>>(segments, tiling, reduction); });
}

}  // namespace gnn::cpu::GNN_ISA
