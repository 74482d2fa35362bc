#include "kernel/cpu/engine/reduce/reduction.h"

#include "kernel/cpu/engine/reduce/listed.h"
#include "kernel/cpu/engine/reduce/runs.h"
#include "kernel/cpu/engine/rows/spread.h"

namespace gnn::cpu::GNN_ISA {
namespace {

struct PlannedReduction {
  const ReductionPlan &plan;
  const Reduction &reduction;
};

template <class A>
class ReductionWorker {
 public:
  // The parts of a long float32 sum are merged in double, so that its error does not grow with its length.
  using Wide = std::conditional_t<std::is_integral_v<A>, A, double>;
  struct Summary {
    std::vector<Wide> values;
    std::vector<int64_t> args;
  };
  static constexpr bool kMayWritePositions = false;

  ReductionWorker(const PlannedReduction &planned, const Segments &segments, const Tiling &tiling)
      : plan_(planned.plan),
        reduction_(planned.reduction),
        output_(reduction_.output),
        segments_(segments),
        width_(reduction_.source.width),
        heads_(reduction_.Heads()),
        make_rows_(reduction_.new_maker ? reduction_.new_maker(tiling) : nullptr),
        picks_(tiling.rows + kLookAhead),
        weight_picks_(reduction_.weight_order && reduction_.weights ? tiling.rows + kLookAhead : 0),
        weights_(tiling.rows * heads_),
        staged_(plan_.is_staged ? tiling.rows * width_ : 0),
        quarters_(plan_.loop == Loop::kQuarters ? QuartersScratch(tiling, width_) : 0),
        values_(plan_.sink == Sink::kScratch ? tiling.runs * width_ : width_),
        start_(output_.start ? tiling.runs * width_ : 0),
        winners_(plan_.with_arg ? tiling.runs * width_ : 0),
        args_(output_.args ? tiling.runs * width_ : 0) {
    if constexpr (std::is_floating_point_v<A>) {
      if (reduction_.epilogue) finisher_.emplace(reduction_.epilogue, tiling.runs, width_);
    }
  }

  void Whole(const Tile &tile) {
    char *const out = output_.values.Row(tile.first_segment);
    if (plan_.sink == Sink::kStream) return Accumulate(tile, values_.get(), out);
    A *const values = plan_.sink == Sink::kOutput ? reinterpret_cast<A *>(out) : values_.get();
    const bool is_mean = output_.reduce == Reduce::kMean, is_listed = plan_.loop == Loop::kListed;
    is_listed ? AccumulateListed(tile, is_mean, values) : Accumulate(tile, values);
    const int64_t count = tile.runs * width_;
    if (output_.start) {
      LoadRows(output_.start, tile.SegmentRows(), start_.get());
      FoldStart(output_.reduce, start_.get(), count, values_.get(), winners_.get());
    }
    if (is_mean && !is_listed) DivideByLength(tile.bounds, tile.runs, width_, values_.get());
    ApplyEpilogue(tile.SegmentRows(), values);
    if (plan_.sink == Sink::kScratch) StoreRows(output_.values, tile.SegmentRows(), values_.get());
    if (!output_.args) return;
    ToArgs(tile, count, args_.get());
    StoreRows(output_.args, tile.SegmentRows(), args_.get());
  }

  Summary Summarise(const Tile &tile) {
    plan_.loop == Loop::kListed ? AccumulateListed(tile, false, values_.get()) : Accumulate(tile, values_.get());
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
    ApplyEpilogue(row, values_.get());
    StoreRows(output_.values, row, values_.get());
    if (!output_.args) return;
    std::copy(summary.args.begin(), summary.args.end(), args_.get());
    StoreRows(output_.args, row, args_.get());
  }

 private:
  void ApplyEpilogue([[maybe_unused]] Rows rows, [[maybe_unused]] A *values) const {
    if constexpr (std::is_floating_point_v<A>) {
      if (finisher_) (*finisher_)(rows, values, values);
    }
  }

  void AccumulateListed([[maybe_unused]] const Tile &tile, [[maybe_unused]] bool divides, [[maybe_unused]] A *values) {
    if constexpr (std::is_same_v<A, float>) {
      const Indices &sources = *reduction_.sources;
      ListedRows rows{reduction_.source, reduction_.source_rows, sources, nullptr, reduction_.HasSourceWeights()};
      if (rows.is_by_source) {
        rows.weights = reinterpret_cast<const float *>(reduction_.weights.data);
      } else if (reduction_.source_lengths) {
        rows.weights =
            ViewWeights(tile, sources.Pick(rows.source_rows, tile.first_position, tile.Positions(), picks_.get()));
      } else if (heads_ > 0) {
        rows.weights = ViewWeights(tile, tile.PositionRows());
      }
      SumListed(tile, rows, divides, values);
    }
  }

  void Accumulate(const Tile &tile, A *values, char *stream = nullptr) {
    const int64_t first = tile.first_position, count = tile.Positions();
    const A empty = output_.template Empty<A>();
    if constexpr (std::is_same_v<A, float>) {
      if (plan_.loop == Loop::kQuarters)
        return ReduceQuarters(plan_.reduce, tile, reduction_.source.From(first), empty, values, quarters_.get());
    }
    RunInput<A> input{reduction_.source,
                      reduction_.sources ? reduction_.sources->Pick(reduction_.source_rows, first, count, picks_.get())
                                         : segments_.RowsAt(first, count, picks_.get())};
    if (make_rows_) input = {ScratchMatrix(static_cast<const A *>(make_rows_(tile)), count, width_), {0, count}};
    if (heads_ > 0) input.weights = ViewWeights(tile, input.rows), input.heads = heads_;
    if (plan_.is_staged) {
      LoadRows(input.source, input.rows, staged_.get());
      // Only rows of one element are both staged and weighted.
      if (heads_ > 0)
        std::transform(staged_.get(), staged_.get() + count, input.weights, staged_.get(), std::multiplies<>());
      input = {ScratchMatrix(staged_.get(), count, width_), {0, count}};
    }
    ReduceRuns(plan_, tile, input, {empty, values, winners_.get(), stream});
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
    if (reduction_.arg_numbers) {
      reduction_.arg_numbers->Visit([=](const auto *numbers) {
        for (int64_t i = 0; i < count; ++i) args[i] = winners[i] < 0 ? none : numbers[first + winners[i]];
      });
    } else if (segments_.order.count == 0) {
      for (int64_t i = 0; i < count; ++i) args[i] = winners[i] < 0 ? none : first + winners[i];
    } else {
      for (int64_t i = 0; i < count; ++i) args[i] = winners[i] < 0 ? none : picks_[winners[i]];
    }
  }

  const ReductionPlan &plan_;
  const Reduction &reduction_;
  const ReductionOutput &output_;
  const Segments &segments_;
  const int64_t width_, heads_;
  const MakeRows make_rows_;
  Buffer<int64_t> picks_, weight_picks_;
  Buffer<A> weights_, staged_, quarters_, values_, start_;
  Buffer<Int<A>> winners_;
  Buffer<int64_t> args_;
  std::optional<Finisher<A>> finisher_;
};

}  // namespace

void RunReduction(const ReductionPlan &plan, const Reduction &reduction, const Segments &segments) {
  const Tiling tiling(segments, reduction.source.width, plan.tile);
  if (plan.loop == Loop::kExactMean) return RunExactMean(reduction, segments, tiling);
  WithAccumulator(plan.dtype, [&](auto zero) {
    ReduceTiles<ReductionWorker<decltype(zero)>>(segments, tiling, PlannedReduction{plan, reduction});
  });
}

}  // namespace gnn::cpu::GNN_ISA
