// The steps of a softmax over the runs of a tile. Each is flat over [positions, width], so narrow rows fill the
// vectors.
#pragma once

#include "kernel/cpu/engine/reduce/runs.h"
#include "kernel/cpu/engine/rows/prefetch.h"
#include "kernel/cpu/engine/rows/spread.h"

namespace gnn::cpu::GNN_ISA {

// A running softmax over the parts of a long segment: per column, a shift and the sum of exp(x - shift). The shift is
// the maximum, or 0 where that keeps the sum in range.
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

// A float32 softmax is of exp(x - shift) * 2^kExpScale. A run whose maximum is moderate has no shift: nothing then
// overflows, and no ratio underflows that a shift would have kept.
constexpr int kExpScale = 32;
GNN_INLINE auto IsModerate(Vec<float> max) { return (max >= -22.25f) & (max <= 40.25f); }

// Whether an unshifted sum is safe to divide by. Of a tile's run, that proves the maximum moderate without finding it.
constexpr float kMostUnshifted = 0x1p90f;
inline bool NeedsNoShift(float sum) { return (sum >= kMostTileRows) & (sum <= kMostUnshifted); }

// What a TileSoftmax will be asked for. Ratios alone do not need each run's maximum, which costs as much as the rest.
enum class SoftmaxUse { kRatios, kAnything };

template <class A>
class TileSoftmax {
 public:
  TileSoftmax(const Tiling &tiling, int64_t width, SoftmaxUse use)
      : width_(width),
        is_scaled_(use == SoftmaxUse::kRatios && std::is_same_v<A, float>),
        find_max_(Reduce::kMax, width, is_scaled_ ? 0 : -kInfinity<A>),
        add_up_(Reduce::kSum, width),
        x_(tiling.rows * width),
        exp_(tiling.rows * width),
        spare_(tiling.rows * width),
        max_(tiling.runs * width),
        sum_(tiling.runs * width),
        by_run_(tiling.runs * width) {}

  // Buffers of [positions, width]. Results come in x, which may also hold the input; spare is free
  // between steps.
  A *x() const { return x_.get(); }
  A *spare() const { return spare_.get(); }

  // One of these comes first: for whole runs, or for a part of a long segment whose summary is known. Their arithmetic
  // is the time to fetch what is `upcoming`. `input` is [positions, width], and readable for a vector more.
  void Measure(const Tile &tile, const A *input, const Upcoming &upcoming = {}) {
    if (is_scaled_ && !was_shifted_ && TryUnshifted(tile, input, upcoming)) return;
    find_max_(tile, input, max_.get());
    if constexpr (std::is_same_v<A, float>) {
      if (is_scaled_) {
        // Either way gives a run the same bits, so they do not depend on the tile that it falls in.
        ByRun(tile.runs, max_, [](int64_t, Vec<A> max, Vec<A>) GNN_LAMBDA { return IsModerate(max) ? Vec<A>{} : max; });
        was_shifted_ = HasShift(tile.runs);
      }
    }
    Exponentiate(tile, input, upcoming);
    add_up_(tile, exp_.get(), sum_.get());
  }
  void Resume(const Tile &tile, const A *input, const Upcoming &upcoming, const SoftmaxSummary &summary) {
    Restore(summary);
    if (!is_scaled_ || HasShift(1)) return Exponentiate(tile, input, upcoming);
    StoreExp<kExpScale>(tile, upcoming, [input](int64_t i) GNN_LAMBDA { return Load(input + i); });
  }

  SoftmaxSummary Summary() const { return {{max_.get(), max_.get() + width_}, {sum_.get(), sum_.get() + width_}}; }
  void Restore(const SoftmaxSummary &summary) {
    std::copy(summary.max.begin(), summary.max.end(), max_.get());
    std::copy(summary.sum.begin(), summary.sum.end(), sum_.get());
  }

  void Softmax(const Tile &tile) {
    // A true division, which leaves exactly 1 for a run of one.
    ByRun(tile.runs, by_run_, [](int64_t, Vec<A> max, Vec<A> sum) GNN_LAMBDA {
      return sum == 0 ? Splat(A{1}) : max < kInfinity<A> ? sum : Splat(kNaN<A>);
    });
    ForEachVector(tile, by_run_.get(), width_, spare(),
                  [x = x(), exp = exp_.get()](int64_t i, Vec<A> sum) GNN_LAMBDA { Store(x + i, Load(exp + i) / sum); });
  }

  // The rest need SoftmaxUse::kAnything. `scale` is a Buffer of [runs, width] that multiplies each run's results.
  void ScaledSoftmax(const Tile &tile, const A *scale) {
    ByRun(tile.runs, by_run_, [=](int64_t i, Vec<A> max, Vec<A> sum) GNN_LAMBDA {
      return sum == 0 ? Vec<A>{} : max < kInfinity<A> ? Load(scale + i) / sum : Splat(kNaN<A>);
    });
    ForEachVector(tile, by_run_.get(), width_, spare(),
                  [x = x(), exp = exp_.get()](int64_t i, Vec<A> factor)
                      GNN_LAMBDA { Store(x + i, Load(exp + i) * factor); });
  }

  void LogSoftmax(const Tile &tile, const A *input) {
    Subtract(tile, input, [](int64_t, Vec<A> max, Vec<A>) GNN_LAMBDA { return Shift(max); });
    Subtract(tile, x(), [](int64_t, Vec<A> max, Vec<A> sum) GNN_LAMBDA {
      return sum == 0 ? Vec<A>{} : max < kInfinity<A> ? Log(sum) : Splat(kNaN<A>);
    });
  }

  // [runs, width]
  const A *LogSumExp(int64_t runs) {
    ByRun(runs, by_run_, [](int64_t, Vec<A> max, Vec<A> sum) GNN_LAMBDA { return max + Log(sum); });
    return by_run_.get();
  }

 private:
  bool HasShift(int64_t runs) const {
    return std::any_of(max_.get(), max_.get() + runs * width_, [](A shift) { return shift != 0; });
  }

  // Measures with no shift, and says whether that was right.
  bool TryUnshifted(const Tile &tile, const A *input, const Upcoming &upcoming) {
    StoreExp<kExpScale>(tile, upcoming, [input](int64_t i) GNN_LAMBDA { return Load(input + i); });
    add_up_(tile, exp_.get(), sum_.get());
    const int64_t count = tile.runs * width_;
    const A *const sums = sum_.get();
    Int<A> empty_runs = 0, outside = 0;
    for (int64_t run = 0; run < tile.runs; ++run) empty_runs += tile.bounds[run] == tile.bounds[run + 1];
    for (int64_t i = 0; i < count; ++i) outside += !NeedsNoShift(sums[i]);
    std::fill_n(max_.get(), count, 0);
    return outside == empty_runs * width_;
  }

  template <class Body>
  void ByRun(int64_t runs, const Buffer<A> &to, Body body) {
    ForEachVector<A>(runs * width_, [=, out = to.get(), max = max_.get(), sum = sum_.get()](int64_t i)
                                        GNN_LAMBDA { Store(out + i, body(i, Load(max + i), Load(sum + i))); });
  }

  template <class Body>
  void Subtract(const Tile &tile, const A *from, Body by_run) {
    ByRun(tile.runs, by_run_, by_run);
    ForEachVector(tile, by_run_.get(), width_, spare(),
                  [=, x = x()](int64_t i, Vec<A> value) GNN_LAMBDA { Store(x + i, Load(from + i) - value); });
  }

  // The maximum, unless it is infinite: subtracting that would turn every -inf into NaN.
  GNN_INLINE static Vec<A> Shift(Vec<A> max) { return max * 0 == 0 ? max : Vec<A>{}; }

  void Exponentiate(const Tile &tile, const A *input, const Upcoming &upcoming) {
    ByRun(tile.runs, by_run_, [](int64_t, Vec<A> max, Vec<A>) GNN_LAMBDA { return Shift(max); });
    // Spread first, so that the long chains of exp overlap with no mispredicted branch between them.
    Spread(tile, by_run_.get(), width_ * sizeof(A), exp_.get());
    const auto shifted = [input, exp = exp_.get()](int64_t i) GNN_LAMBDA { return Load(input + i) - Load(exp + i); };
    is_scaled_ ? StoreExp<kExpScale>(tile, upcoming, shifted) : StoreExp<0>(tile, upcoming, shifted);
  }

  template <int kPower, class Argument>
  void StoreExp(const Tile &tile, const Upcoming &upcoming, Argument argument) {
    ForEachVector<A>(tile.Positions() * width_, [argument, exp = exp_.get(), next = upcoming](int64_t i) GNN_LAMBDA {
      next.Prefetch(i);
      Store(exp + i, Exp<kPower>(argument(i)));
    });
  }

  const int64_t width_;
  const bool is_scaled_;
  const ScratchReduction<A> find_max_, add_up_;
  // After a tile that needed a shift, the next is likely to.
  bool was_shifted_ = false;
  Buffer<A> x_, exp_, spare_, max_, sum_, by_run_;
};

}  // namespace gnn::cpu::GNN_ISA
