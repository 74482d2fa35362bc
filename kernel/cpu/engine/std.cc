// The standard deviation by the corrected two-pass method: the rounding error of the first mean is measured, as the
// mean of the deviations from it, and taken out too. A large mean therefore cancels nothing.
#include "kernel/cpu/engine/reduce_runs.h"
#include "kernel/cpu/engine/spread.h"
#include "kernel/cpu/engine/statistics.h"

namespace gnn::cpu::GNN_ISA {
namespace {

template <class A>
class StdWorker : public StatisticWorker {
 public:
  struct Summary {
    double count;
    // The mean is mean + correction. squares is the sum of the squared deviations from it.
    std::vector<double> mean, correction, squares;
  };

  StdWorker(const StatisticProblem &problem, const Segments &segments, const Tiling &tiling)
      : StatisticWorker(problem, segments, tiling),
        x_(tiling.rows * width_),
        spare_(tiling.rows * width_),
        mean_(tiling.runs * width_),
        correction_(tiling.runs * width_),
        squares_(tiling.runs * width_),
        result_(tiling.runs * width_) {}

  void Whole(const Tile &tile) {
    Measure(tile);
    Conclude(tile.SegmentRows(), [&](int64_t run) { return tile.bounds[run + 1] - tile.bounds[run]; });
    problem_.grad ? WriteGrad(tile) : StoreRows(problem_.out, tile.SegmentRows(), result_.get());
  }

  Summary Summarise(const Tile &tile) {
    Measure(tile);
    const auto row = [&](const Buffer<A> &values) { return std::vector<double>(values.get(), values.get() + width_); };
    return {static_cast<double>(tile.Positions()), row(mean_), row(correction_), row(squares_)};
  }

  // The pairwise update of Chan, Golub and LeVeque.
  void Merge(Summary &summary, const Summary &next) const {
    const double share = next.count / (summary.count + next.count);
    for (int64_t i = 0; i < width_; ++i) {
      const double gap = (next.mean[i] - summary.mean[i]) + (next.correction[i] - summary.correction[i]);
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
    LoadSource(tile, x_.get());
    Subtract(tile, mean_);
    Subtract(tile, correction_);
    WriteGrad(tile);
  }

 private:
  void Subtract(const Tile &tile, const Buffer<A> &by_run) {
    ForEachVector(tile, by_run.get(), width_, spare_.get(),
                  [x = x_.get()](int64_t i, Vec<A> mean) GNN_LAMBDA { Store(x + i, Load(x + i) - mean); });
  }

  // Leaves the deviations in x_.
  void Measure(const Tile &tile) {
    LoadSource(tile, x_.get());
    for (const Buffer<A> *mean : {&mean_, &correction_}) {
      ReduceRuns(Reduce::kSum, tile, x_.get(), width_, mean->get());
      DivideByLength(tile.bounds, tile.runs, width_, mean->get());
      Subtract(tile, *mean);
    }
    ForEachVector<A>(tile.Positions() * width_, [x = x_.get(), square = spare_.get()](int64_t i)
                                                    GNN_LAMBDA { Store(square + i, Load(x + i) * Load(x + i)); });
    ReduceRuns(Reduce::kSum, tile, spare_.get(), width_, squares_.get());
  }

  void Restore(const Span &span, const Summary &summary) {
    std::copy(summary.mean.begin(), summary.mean.end(), mean_.get());
    std::copy(summary.correction.begin(), summary.correction.end(), correction_.get());
    std::copy(summary.squares.begin(), summary.squares.end(), squares_.get());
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
  }

  void WriteGrad(const Tile &tile) {
    ForEachVector(tile, result_.get(), width_, spare_.get(), [x = x_.get()](int64_t i, Vec<A> scale) GNN_LAMBDA {
      Store(x + i, scale == 0 ? Vec<A>{} : Load(x + i) * scale);
    });
    StoreRows(problem_.out, rows_, x_.get());
  }

  Buffer<A> x_, spare_, mean_, correction_, squares_, result_;
};

}  // namespace

void RunStd(const StatisticProblem &problem, const Segments &segments) {
  RunStatisticWorker<StdWorker>(problem, segments);
}

}  // namespace gnn::cpu::GNN_ISA
