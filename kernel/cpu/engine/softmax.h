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

  // Buffers of [positions, width]. The results come in x, which may also hold the input; spare is free between steps.
  A *x() const { return x_.get(); }
  A *spare() const { return spare_.get(); }

  // One of these comes first: for whole runs, or for a part of a long segment whose summary is known. Their arithmetic
  // is the time to fetch what is `upcoming`.
  void Measure(const Tile &tile, const A *input, const Upcoming &upcoming = {}) {
    ReduceRuns(Reduce::kMax, tile, input, width_, max_.get());
    Exponentiate(tile, input, upcoming);
    ReduceRuns(Reduce::kSum, tile, exp_.get(), width_, sum_.get());
  }
  void Resume(const Tile &tile, const A *input, const Upcoming &upcoming, const SoftmaxSummary &summary) {
    Restore(summary);
    Exponentiate(tile, input, upcoming);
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

  void LogSoftmax(const Tile &tile, const A *input) {
    Subtract(tile, input, [](int64_t, Vec<A> max, Vec<A>) GNN_LAMBDA { return Shift(max); });
    Subtract(tile, x(), [](int64_t, Vec<A> max, Vec<A> sum) GNN_LAMBDA {
      return sum == 0 ? Vec<A>{} : max < kInfinity<A> ? Log(sum) : Splat(kNaN<A>);
    });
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

  template <class Body>
  void Subtract(const Tile &tile, const A *from, Body by_run) {
    ByRun(tile.runs, by_run);
    ForEachVector(tile, by_run_.get(), width_, spare(),
                  [=, x = x()](int64_t i, Vec<A> value) GNN_LAMBDA { Store(x + i, Load(from + i) - value); });
  }

  // The maximum, unless it is infinite: subtracting that would turn every -inf into NaN.
  GNN_INLINE static Vec<A> Shift(Vec<A> max) { return max * 0 == 0 ? max : Vec<A>{}; }

  void Exponentiate(const Tile &tile, const A *input, const Upcoming &upcoming) {
    ByRun(tile.runs, [](int64_t, Vec<A> max, Vec<A>) GNN_LAMBDA { return Shift(max); });
    // Spread first, so that the long chains of exp overlap with no mispredicted branch between them.
    Spread(tile, by_run_.get(), width_ * sizeof(A), exp_.get());
    ForEachVector<A>(tile.Positions() * width_, [input, exp = exp_.get(), next = upcoming](int64_t i) GNN_LAMBDA {
      next.Prefetch(i);
      Store(exp + i, Exp(Load(input + i) - Load(exp + i)));
    });
  }

  const int64_t width_;
  Buffer<A> x_, exp_, spare_, max_, sum_, by_run_;
};

}  // namespace gnn::cpu::GNN_ISA
