// The standard deviation by the corrected two-pass method: the rounding error of the first mean is measured, as the
// mean of the deviations from it, and taken out too. A large mean therefore cancels nothing.
//
// A segment's column whose squares would overflow or underflow is measured again, scaled by a power of two.
#include <limits>

#include "kernel/cpu/engine/reduce/runs.h"
#include "kernel/cpu/engine/rows/spread.h"
#include "kernel/cpu/engine/statistics/statistics.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// Whether `squares` may have left A's range. Values that differ do so by a rounding step of their mean at least.
template <class A>
bool IsAtRisk(A mean, A squares) {
  constexpr A kSmall = std::is_same_v<A, float> ? 0x1p-24 : 0x1p-400;
  const bool overflows = !(squares <= std::numeric_limits<A>::max());
  return overflows | ((squares < kSmall * kSmall) & (std::abs(mean) < kSmall));
}

// The power of two that brings `magnitude` near 1.
template <class A, class Wide>
A ScaleFor(Wide magnitude) {
  constexpr int kMost = std::numeric_limits<A>::max_exponent - 2;
  if (magnitude == 0 || !std::isfinite(magnitude)) return 1;
  return std::ldexp(A{1}, std::clamp(-std::ilogb(magnitude), -kMost, kMost));
}

template <class A>
class StdWorker : public StatisticWorker {
 public:
  // Holds the square of any A.
  using Wide = std::conditional_t<std::is_same_v<A, float>, double, long double>;

  struct Summary {
    Wide count;
    // The mean is mean + correction. squares is the sum of the squared deviations from it. None is scaled.
    std::vector<Wide> mean, correction, squares;
  };

  StdWorker(const StatisticProblem &problem, const Segments &segments, const Tiling &tiling)
      : StatisticWorker(problem, segments, tiling),
        add_up_(Reduce::kSum, width_),
        find_max_(Reduce::kMax, width_),
        x_(tiling.rows * width_),
        spare_(tiling.rows * width_),
        mean_(tiling.runs * width_),
        correction_(tiling.runs * width_),
        squares_(tiling.runs * width_),
        scale_(tiling.runs * width_),
        result_(tiling.runs * width_) {}

  void Whole(const Tile &tile) {
    Measure(tile);
    Conclude(tile.SegmentRows(), [&](int64_t run) { return tile.bounds[run + 1] - tile.bounds[run]; });
    problem_.grad ? WriteGrad(tile) : StoreRows(problem_.out, tile.SegmentRows(), result_.get());
  }

  Summary Summarise(const Tile &tile) {
    Measure(tile);
    const auto row = [&](const Buffer<A> &values) { return std::vector<Wide>(values.get(), values.get() + width_); };
    Summary summary{static_cast<Wide>(tile.Positions()), row(mean_), row(correction_), row(squares_)};
    for (int64_t i = 0; is_scaled_ && i < width_; ++i) {
      const Wide scale = scale_[i];
      summary.mean[i] /= scale, summary.correction[i] /= scale, summary.squares[i] /= scale * scale;
    }
    return summary;
  }

  // The pairwise update of Chan, Golub and LeVeque.
  void Merge(Summary &summary, const Summary &next) const {
    const Wide share = next.count / (summary.count + next.count);
    for (int64_t i = 0; i < width_; ++i) {
      const Wide gap = (next.mean[i] - summary.mean[i]) + (next.correction[i] - summary.correction[i]);
      summary.correction[i] += gap * share;
      summary.squares[i] += next.squares[i] + gap * gap * summary.count * share;
    }
    summary.count += next.count;
  }

  void Finish(const Span &span, const Summary &summary) {
    if (problem_.grad) return;
    Restore(span, summary);
    StoreRows(problem_.out, {span.first_segment, 1}, result_.get());
  }

  void Apply(const Tile &tile, const Span &span, const Summary &summary) {
    Restore(span, summary);
    LoadScaled(tile);
    Subtract(tile, mean_);
    Subtract(tile, correction_);
    WriteGrad(tile);
  }

 private:
  void Subtract(const Tile &tile, const Buffer<A> &by_run) {
    ForEachVector(tile, by_run.get(), width_, spare_.get(),
                  [x = x_.get()](int64_t i, Vec<A> mean) GNN_LAMBDA { Store(x + i, Load(x + i) - mean); });
  }

  void LoadScaled(const Tile &tile) {
    LoadSource(tile, x_.get());
    if (!is_scaled_) return;
    ForEachVector(tile, scale_.get(), width_, spare_.get(),
                  [x = x_.get()](int64_t i, Vec<A> scale) GNN_LAMBDA { Store(x + i, Load(x + i) * scale); });
  }

  // Leaves the deviations in x_.
  void Measure(const Tile &tile) {
    is_scaled_ = false;
    MeasureScaled(tile);
    is_scaled_ = ChooseScales(tile);
    if (is_scaled_) MeasureScaled(tile);
  }

  // False if every scale would be 1. Each depends on its own segment alone, so no result depends on the tiles.
  bool ChooseScales(const Tile &tile) {
    const A *const mean = mean_.get(), *const squares = squares_.get();
    int32_t is_needed = 0;
    for (int64_t run = 0, width = width_; run < tile.runs; ++run) {
      if (tile.bounds[run + 1] == tile.bounds[run]) continue;
      for (int64_t i = run * width; i < (run + 1) * width; ++i) is_needed |= IsAtRisk(mean[i], squares[i]);
    }
    if (is_needed == 0) return false;
    LoadSource(tile, spare_.get());
    ForEachVector<A>(tile.Positions() * width_, [x = spare_.get()](int64_t i) GNN_LAMBDA {
      Store(x + i, Load(x + i) < 0 ? -Load(x + i) : Load(x + i));
    });
    find_max_(tile, spare_.get(), scale_.get());
    is_needed = 0;
    for (int64_t i = 0; i < tile.runs * width_; ++i) {
      scale_[i] = IsAtRisk(mean[i], squares[i]) ? ScaleFor<A>(scale_[i]) : 1;
      is_needed |= scale_[i] != 1;
    }
    return is_needed != 0;
  }

  void MeasureScaled(const Tile &tile) {
    LoadScaled(tile);
    for (const Buffer<A> *mean : {&mean_, &correction_}) {
      add_up_(tile, x_.get(), mean->get());
      DivideByLength(tile.bounds, tile.runs, width_, mean->get());
      Subtract(tile, *mean);
    }
    ForEachVector<A>(tile.Positions() * width_, [x = x_.get(), square = spare_.get()](int64_t i)
                                                    GNN_LAMBDA { Store(square + i, Load(x + i) * Load(x + i)); });
    add_up_(tile, spare_.get(), squares_.get());
  }

  void Restore(const Span &span, const Summary &summary) {
    is_scaled_ = false;
    for (int64_t i = 0; i < width_; ++i) {
      const Wide mean = summary.mean[i], squares = summary.squares[i];
      const bool is_at_risk = IsAtRisk(static_cast<A>(mean), static_cast<A>(squares));
      const Wide scale = scale_[i] = is_at_risk ? ScaleFor<A>(std::abs(mean) + std::sqrt(squares)) : 1;
      mean_[i] = mean * scale, correction_[i] = summary.correction[i] * scale, squares_[i] = squares * scale * scale;
      is_scaled_ |= scale != 1;
    }
    Conclude({span.first_segment, 1}, [&](int64_t) { return span.end - span.begin; });
  }

  // Sets result_ to the standard deviation or, for the gradient, to what multiplies each deviation.
  template <class Length>
  void Conclude(Rows segments, Length length_of) {
    const bool is_grad = static_cast<bool>(problem_.grad);
    if (is_grad) LoadRows(problem_.grad, segments, result_.get());
    for (int64_t run = 0, width = width_; run < segments.count; ++run) {
      const int64_t length = length_of(run);
      const auto divisor = static_cast<A>(problem_.kind == Statistic::kStd ? length - 1 : length);
      const A *const squares = squares_.get() + run * width;
      A *const result = result_.get() + run * width;
      for (int64_t i = 0; i < width; ++i) {
        const A std = length < 2 ? 0 : std::sqrt(squares[i] / divisor);
        result[i] = !is_grad || std == 0 ? std : result[i] / (divisor * std);
      }
    }
    // In the gradient, the scales of the deviation and of the standard deviation cancel.
    if (!is_scaled_ || is_grad) return;
    for (int64_t i = 0; i < segments.count * width_; ++i) result_[i] /= scale_[i];
  }

  void WriteGrad(const Tile &tile) {
    ForEachVector(tile, result_.get(), width_, spare_.get(), [x = x_.get()](int64_t i, Vec<A> scale) GNN_LAMBDA {
      Store(x + i, scale == 0 ? Vec<A>{} : Load(x + i) * scale);
    });
    StoreRows(problem_.out, rows_, x_.get());
  }

  const ScratchReduction<A> add_up_, find_max_;
  Buffer<A> x_, spare_, mean_, correction_, squares_, scale_, result_;
  // Whether x_ and the statistics are multiplied by scale_.
  bool is_scaled_ = false;
};

}  // namespace

void RunStd(const StatisticProblem &problem, const Segments &segments) {
  RunStatisticWorker<StdWorker>(problem, segments);
}

}  // namespace gnn::cpu::GNN_ISA
