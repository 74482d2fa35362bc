// The steps of a softmax over the runs of a tile. Each is flat over [positions, width], so narrow rows fill the
// vectors.
#pragma once

#include "kernel/cpu/engine/reduce_runs.h"
#include "kernel/cpu/engine/spread.h"

namespace gnn::cpu::GNN_ISA {

// A running softmax over the parts of a long segment: per column, the maximum and the sum of exp(x - maximum).
struct SoftmaxSummary {
  std::vector<double> max, sum;

  // Folds in `next` at one column, and returns the shares of the new sum that this and `next` make up.
  std::pair<double, double> Merge(const SoftmaxSummary &next, int64_t column) {
    const double a = max[column], b = next.max[column], top = a > b || a != a ? a : b;
    const double before = a == top ? sum[column] : sum[column] * std::exp(a - top);
    const double after = b == top ? next.sum[column] : next.sum[column] * std::exp(b - top);
    max[column] = top, sum[column] = before + after;
    return sum[column] == 0 ? std::pair(0.0, 0.0) : std::pair(before / sum[column], after / sum[column]);
  }
};

template <class A>
class TileSoftmax {
 public:
  TileSoftmax(const Tiling &tiling, int64_t width)
      : width_(width),
        x_(tiling.rows * width),
        exp_(tiling.rows * width),
        spare_(tiling.rows * width),
        max_(tiling.runs * width),
        sum_(tiling.runs * width),
        by_run_(tiling.runs * width) {}

  // The caller fills this, [positions, width], and finds the results in it.
  A *x() const { return x_.get(); }
  // [positions, width], free between steps.
  A *spare() const { return spare_.get(); }

  // The arithmetic of the next step is the time to fetch these.
  void SetUpcoming(const Upcoming &upcoming) { upcoming_ = upcoming; }

  // One of these comes first: for whole runs, or for a part of a long segment whose summary is known.
  void Measure(const Tile &tile) {
    ReduceRuns(Reduce::kMax, tile, x(), width_, max_.get());
    Exponentiate(tile);
    ReduceRuns(Reduce::kSum, tile, exp_.get(), width_, sum_.get());
  }
  void Resume(const Tile &tile, const SoftmaxSummary &summary) {
    Restore(summary);
    Exponentiate(tile);
  }

  SoftmaxSummary Summary() const { return {{max_.get(), max_.get() + width_}, {sum_.get(), sum_.get() + width_}}; }
  void Restore(const SoftmaxSummary &summary) {
    std::copy(summary.max.begin(), summary.max.end(), max_.get());
    std::copy(summary.sum.begin(), summary.sum.end(), sum_.get());
  }

  // `scale` is null or a Buffer of [runs, width] that multiplies each run's results.
  void Softmax(const Tile &tile, const A *scale = nullptr) {
    ByRun(tile.runs, [=](int64_t i, Vec<A> max, Vec<A> sum) GNN_LAMBDA {
      const Vec<A> inverse = (scale ? Load(scale + i) : Splat(A{1})) / sum;
      return sum == 0 ? Vec<A>{} : max < kInfinity<A> ? inverse : Splat(kNaN<A>);
    });
    ForEachVector(tile, by_run_.get(), width_, spare(),
                  [x = x(), exp = exp_.get()](int64_t i, Vec<A> inverse)
                      GNN_LAMBDA { Store(x + i, Load(exp + i) * inverse); });
  }

  void LogSoftmax(const Tile &tile) {
    ByRun(tile.runs, [](int64_t, Vec<A> max, Vec<A> sum) GNN_LAMBDA {
      return sum == 0 ? Vec<A>{} : max < kInfinity<A> ? Log(sum) : Splat(kNaN<A>);
    });
    ForEachVector(tile, by_run_.get(), width_, spare(),
                  [x = x()](int64_t i, Vec<A> log) GNN_LAMBDA { Store(x + i, Load(x + i) - log); });
  }

  // [runs, width]
  const A *LogSumExp(int64_t runs) {
    ByRun(runs, [](int64_t, Vec<A> max, Vec<A> sum) GNN_LAMBDA { return max + Log(sum); });
    return by_run_.get();
  }

 private:
  template <class Body>
  void ByRun(int64_t runs, Body body) {
    ForEachVector<A>(runs * width_, [=, out = by_run_.get(), max = max_.get(), sum = sum_.get()](int64_t i)
                                        GNN_LAMBDA { Store(out + i, body(i, Load(max + i), Load(sum + i))); });
  }

  // Subtracts the maximum from x, unless it is infinite and would turn every -inf into NaN.
  void Exponentiate(const Tile &tile) {
    ByRun(tile.runs, [](int64_t, Vec<A> max, Vec<A>) GNN_LAMBDA { return max * 0 == 0 ? max : Vec<A>{}; });
    const auto body = [x = x(), exp = exp_.get(), next = upcoming_](int64_t i, Vec<A> max) GNN_LAMBDA {
      next.Prefetch(i);
      const Vec<A> shifted = Load(x + i) - max;
      Store(x + i, shifted);
      Store(exp + i, Exp(shifted));
    };
    ForEachVector(tile, by_run_.get(), width_, spare(), body);
  }

  const int64_t width_;
  Upcoming upcoming_;
  Buffer<A> x_, exp_, spare_, max_, sum_, by_run_;
};

}  // namespace gnn::cpu::GNN_ISA
