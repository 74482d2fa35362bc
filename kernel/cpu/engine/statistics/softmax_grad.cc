#include "kernel/cpu/engine/reduce/runs.h"
#include "kernel/cpu/engine/rows/prefetch.h"
#include "kernel/cpu/engine/rows/spread.h"
#include "kernel/cpu/engine/statistics/statistics.h"

namespace gnn::cpu::GNN_ISA {
namespace {

template <class A>
class SoftmaxGradWorker : public StatisticWorker {
 public:
  // Per column, the sum in the formula of SegmentStatisticGrad; then, for log_softmax, the sum of exp(saved), which
  // is 0 only in a segment of -inf.
  using Summary = std::vector<double>;

  SoftmaxGradWorker(const StatisticProblem &problem, const Segments &segments, const Tiling &tiling)
      : StatisticWorker(problem, segments, tiling),
        is_log_(problem.kind == Statistic::kLogSoftmax),
        add_up_(Reduce::kSum, width_),
        staged_y_(tiling.rows * width_),
        out_(tiling.rows * width_),
        spare_(tiling.rows * width_),
        sum_(tiling.runs * width_),
        mass_(is_log_ ? tiling.runs * width_ : 0) {}

  void Whole(const Tile &tile) {
    Measure(tile);
    Write(tile);
  }

  Summary Summarise(const Tile &tile) {
    Measure(tile);
    Summary summary(sum_.get(), sum_.get() + width_);
    if (is_log_) summary.insert(summary.end(), mass_.get(), mass_.get() + width_);
    return summary;
  }

  void Merge(Summary &summary, const Summary &next) const {
    for (size_t i = 0; i < summary.size(); ++i) summary[i] += next[i];
  }

  void Finish(const Span &, const Summary &) const {}

  void Apply(const Tile &tile, const Span &, const Summary &summary) {
    Stage(tile);
    std::copy_n(summary.begin(), width_, sum_.get());
    std::copy(summary.begin() + width_, summary.end(), mass_.get());
    Write(tile);
  }

 private:
  // Leaves the probabilities in y_.
  void Stage(const Tile &tile) {
    y_ = ViewSource(tile, staged_y_.get());
    grad_ = ViewRows(problem_.grad, rows_, out_.get());
    if (!is_log_) return;
    ForEachVector<A>(tile.Positions() * width_,
                     [log = y_, y = staged_y_.get()](int64_t i) GNN_LAMBDA { Store(y + i, Exp(Load(log + i))); });
    y_ = staged_y_.get();
  }

  void Measure(const Tile &tile) {
    Stage(tile);
    if (is_log_) {
      add_up_(tile, y_, mass_.get());
    } else {
      const Upcoming next(rows_, problem_.source, problem_.grad, problem_.out);
      ForEachVector<A>(tile.Positions() * width_,
                       [next, y = y_, grad = grad_, product = spare_.get()](int64_t i) GNN_LAMBDA {
                         next.Prefetch(i);
                         Store(product + i, Load(y + i) * Load(grad + i));
                       });
    }
    add_up_(tile, is_log_ ? grad_ : spare_.get(), sum_.get());
  }

  void Write(const Tile &tile) {
    const A *const y = y_, *const grad = grad_;
    A *const out = out_.get();
    const auto with = [&](const Buffer<A> &by_run, auto body)
                          GNN_LAMBDA { ForEachVector(tile, by_run.get(), width_, spare_.get(), body); };
    if (is_log_) {
      with(sum_, [=](int64_t i, Vec<A> sum) GNN_LAMBDA { Store(out + i, Load(grad + i) - Load(y + i) * sum); });
      with(mass_, [=](int64_t i, Vec<A> mass) GNN_LAMBDA { Store(out + i, mass == 0 ? Vec<A>{} : Load(out + i)); });
    } else {
      with(sum_, [=](int64_t i, Vec<A> sum) GNN_LAMBDA { Store(out + i, Load(y + i) * (Load(grad + i) - sum)); });
    }
    StoreRows(problem_.out, rows_, out);
  }

  const bool is_log_;
  const ScratchReduction<A> add_up_;
  const A *y_ = nullptr, *grad_ = nullptr;
  Buffer<A> staged_y_, out_, spare_, sum_, mass_;
};

}  // namespace

void RunSoftmaxGrad(const StatisticProblem &problem, const Segments &segments) {
  RunStatisticWorker<SoftmaxGradWorker>(problem, segments);
}

}  // namespace gnn::cpu::GNN_ISA
