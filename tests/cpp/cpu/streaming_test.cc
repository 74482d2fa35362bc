// Outputs large enough to be written past the cache.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "kernel/common/ops/gat_attention.h"
#include "kernel/common/ops/segment_gather.h"
#include "kernel/common/ops/segment_reduce.h"
#include "kernel/common/ops/segment_statistic.h"
#include "kernel/common/ops/segment_statistic_grad.h"
#include "kernel/common/ops/spmm.h"
#include "tests/cpp/primitives/trial.h"

namespace gnn::test {
namespace {

constexpr int64_t kBytes = 34 << 20;

// Gives `array` memory, filled with copies of `pattern`.
std::shared_ptr<char[]> Repeat(Trial &trial, const Array &pattern, Array &array) {
  const auto memory = trial.device.Allocate(array);
  array.data = memory.get();
  for (int64_t at = 0; at < array.Bytes(); at += pattern.Bytes()) {
    std::memcpy(memory.get() + at, pattern.data, std::min(pattern.Bytes(), array.Bytes() - at));
  }
  return memory;
}

// `array` starts with `expected`, and goes on with copies of that start.
void ExpectPeriodic(const Array &array, const Numbers &expected) {
  const Array period{array.data, array.dtype, {static_cast<int64_t>(expected.size())}};
  ExpectClose("out", period, expected, 16);
  for (int64_t at = 0; at < array.Bytes(); at += period.Bytes()) {
    if (std::memcmp(array.As<char>() + at, period.data, period.Bytes()) == 0) continue;
    ExpectClose("a later part of out", {array.As<char>() + at, period.dtype, period.shape}, expected, 16);
  }
}

// Copies of the same few short segments. A prime number of them meets every alignment and place in a tile.
struct Periodic {
  static constexpr int64_t kSegments = 37;
  std::vector<int64_t> bounds = {0};

  explicit Periodic(Trial &trial) {
    while (bounds.size() <= kSegments) bounds.push_back(bounds.back() + trial.Below(4));
  }
  int64_t Positions() const { return bounds.back(); }
  Array Offsets(Trial &trial, int64_t copies) const {
    Numbers offsets(copies * kSegments + 1);
    for (size_t i = 0; i < offsets.size(); ++i) offsets[i] = i / kSegments * Positions() + bounds[i % kSegments];
    return trial.Make(DType::kInt32, {copies * kSegments + 1}, offsets);
  }
  // Of the first copy of [positions, width].
  Numbers Softmax(Numbers scores, int64_t width) const {
    for (Number &score : scores) score = std::exp(score);
    const Numbers sums = SumAtEach(scores, width);
    for (size_t i = 0; i < scores.size(); ++i) scores[i] /= sums[i];
    return scores;
  }
  Numbers SumAtEach(const Numbers &values, int64_t width) const {
    Numbers sums(values.size());
    for (int64_t segment = 0; segment < kSegments; ++segment) {
      const int64_t begin = bounds[segment] * width, end = bounds[segment + 1] * width;
      for (int64_t i = begin; i < end; ++i) {
        for (int64_t j = begin + i % width; j < end; j += width) sums[i] += values[j];
      }
    }
    return sums;
  }
};

// Features [nodes, heads, features] and a graph over them, whose results are large enough to stream.
struct Messages : Periodic {
  static constexpr int64_t kNodes = 11;
  const int64_t heads, width;
  const Array x;
  const int64_t copies = (5 << 20) / (kSegments * width * SizeOf(x.dtype));
  Numbers columns;
  Array indptr, indices;

  Messages(Trial &trial, int64_t heads)
      : Periodic(trial),
        heads(heads),
        width(heads * ((trial.OneIn(2) ? 16 * (2 + trial.Below(7)) : 17 + trial.Below(trial.Pick({48, 240}))) / heads)),
        x(trial.Random(trial.Pick({DType::kFloat32, DType::kFloat32, DType::kFloat16, DType::kBFloat16}),
                       {kNodes, heads, width / heads})),
        columns(trial.Keys(Positions(), kNodes)),
        indptr(Offsets(trial, copies)),
        indices(trial.Make(DType::kInt32, {copies * Positions()}, columns)) {
    trial.device.core_counts = {3};
  }

  // Of the first copy. `weights` is [positions, heads].
  Numbers Reduced(Reduce reduce, const Numbers &weights) const {
    const Numbers values = ValuesOf(x);
    Numbers out(kSegments * width);
    for (int64_t i = 0; i < kSegments * width; ++i) {
      const int64_t begin = bounds[i / width], end = bounds[i / width + 1], head = i % width / (width / heads);
      for (int64_t edge = begin; edge < end; ++edge) {
        const Number value = weights[edge * heads + head] * values[columns[edge] * width + i % width];
        out[i] = edge == begin ? value : reduce == Reduce::kMax ? std::max(out[i], value) : out[i] + value;
      }
      if (reduce == Reduce::kMean) out[i] /= std::max<int64_t>(end - begin, 1);
    }
    return out;
  }
};

}  // namespace

KERNEL_TEST(StreamedGathers, 3) {
  constexpr int64_t kSegments = 1000;
  SegmentGather op;
  op.src = trial.Random(trial.AnyType(), {kSegments, 100 + trial.Width()});
  const int64_t row_bytes = op.src.Bytes() / kSegments, length = kBytes / row_bytes;
  Numbers keys = trial.Keys(length, kSegments);
  op.layout = trial.seed % 3 == 0 ? Layout::kCoo : trial.seed % 3 == 1 ? Layout::kScatter : Layout::kPaddedScatter;
  if (op.layout == Layout::kCoo) std::sort(keys.begin(), keys.end());
  for (int64_t row = 0; op.layout == Layout::kPaddedScatter && row < length; row += 1 + trial.Below(9)) keys[row] = -1;
  const std::vector<char> zeros(row_bytes);
  op.index = trial.Make(trial.IndexType(), {length}, keys);
  trial.Run(op, &SegmentGather::out);
  for (int64_t row = 0; row < length; ++row) {
    const char *expected =
        keys[row] < 0 ? zeros.data() : op.src.As<char>() + static_cast<int64_t>(keys[row]) * row_bytes;
    if (std::memcmp(op.out.As<char>() + row * row_bytes, expected, row_bytes) != 0) Require(false, "row " + Text(row));
  }
}

// The sum of one row is that row, after a trip through the accumulator's type.
KERNEL_TEST(StreamedConversions, 2) {
  const DType dtype = trial.seed % 2 == 0 ? trial.Pick({DType::kFloat16, DType::kBFloat16}) : DType::kInt32;
  const int64_t width = 100 + trial.Width(), rows = kBytes / SizeOf(dtype) / width;
  SegmentReduce op;
  op.src = {nullptr, dtype, {rows, width}};
  const auto memory = Repeat(trial, trial.Random(dtype, {1009}), op.src);
  Numbers offsets;
  for (int64_t row = 0; row <= rows; ++row) offsets.push_back(row);
  op.index = trial.Make(trial.IndexType(), {rows + 1}, offsets);
  trial.device.core_counts = {5};
  trial.Run(op, &SegmentReduce::out, &SegmentReduce::arg);
  Require(std::memcmp(op.out.data, op.src.data, op.src.Bytes()) == 0, "the rows changed");
}

// Sums of eighths are exact. The seeds go through every reduction, with rows of whole vectors and not.
KERNEL_TEST(StreamedReductions, 8) {
  constexpr Reduce kReductions[] = {Reduce::kSum, Reduce::kMax, Reduce::kMean, Reduce::kMin};
  const int64_t width = trial.seed % 3 == 0 ? 16 * (1 + trial.Below(6)) : 17 + trial.Below(trial.Pick({30, 250}));
  const int64_t rows = kBytes / sizeof(float) / width;
  SegmentReduce op;
  op.reduce = kReductions[trial.seed % 4];
  op.src = {nullptr, DType::kFloat32, {rows, width}};
  const auto memory = Repeat(trial, trial.Random(DType::kFloat32, {1009}), op.src);
  Numbers offsets = {3};
  while (offsets.back() < rows - 5000) offsets.push_back(offsets.back() + trial.Below(trial.OneIn(2000) ? 5000 : 12));
  op.index = trial.Make(trial.IndexType(), {static_cast<int64_t>(offsets.size())}, offsets);
  trial.device.core_counts = {3};
  trial.Run(op, &SegmentReduce::out, &SegmentReduce::arg);
  for (size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
    const auto begin = static_cast<int64_t>(offsets[segment]), end = static_cast<int64_t>(offsets[segment + 1]);
    for (int64_t column = 0; column < width; ++column) {
      float expected = 0;
      for (int64_t row = begin; row < end; ++row) {
        const float value = op.src.As<float>()[row * width + column];
        expected = row == begin                ? value
                   : op.reduce == Reduce::kMax ? std::max(expected, value)
                   : op.reduce == Reduce::kMin ? std::min(expected, value)
                                               : expected + value;
      }
      if (op.reduce == Reduce::kMean) expected /= static_cast<float>(std::max<int64_t>(end - begin, 1));
      if (op.out.As<float>()[segment * width + column] != expected) Require(false, "segment " + Text(segment));
    }
  }
}

KERNEL_TEST(StreamedSpmm, 24) {
  constexpr Reduce kReductions[] = {Reduce::kSum, Reduce::kMean, Reduce::kMax};
  const Messages graph(trial, trial.Pick({1, 1, 2, 5}));
  Spmm op;
  op.x = graph.x, op.indptr = graph.indptr, op.indices = graph.indices, op.reduce = kReductions[trial.seed % 3];
  Numbers weights(graph.Positions() * graph.heads, 1);
  if (op.reduce != Reduce::kMax && trial.seed % 4 > 0) {
    weights = ValuesOf(trial.Random(op.x.dtype, {graph.Positions(), graph.heads}));
    op.weight = trial.Make(op.x.dtype, {graph.indices.shape[0], graph.heads}, weights);
  }
  trial.Run(op, &Spmm::out, &Spmm::arg);
  ExpectPeriodic(op.out, graph.Reduced(op.reduce, weights));
}

KERNEL_TEST(StreamedAttention, 8) {
  const Messages graph(trial, trial.Pick({1, 4, 8}));
  GatAttention op;
  op.x = graph.x, op.indptr = graph.indptr, op.indices = graph.indices, op.negative_slope = 1;
  op.score_src = trial.Random(op.x.dtype, {Messages::kNodes, graph.heads});
  op.score_dst = trial.Make(op.x.dtype, {graph.indptr.shape[0] - 1, graph.heads}, {0});
  trial.Run(op, &GatAttention::out);
  const Numbers by_node = ValuesOf(op.score_src);
  Numbers scores(graph.Positions() * graph.heads);
  for (size_t i = 0; i < scores.size(); ++i)
    scores[i] = by_node[graph.columns[i / graph.heads] * graph.heads + i % graph.heads];
  ExpectPeriodic(op.out, graph.Reduced(Reduce::kSum, graph.Softmax(scores, graph.heads)));
}

KERNEL_TEST(StreamedSoftmaxAndGradient, 3) {
  const Periodic segments(trial);
  const int64_t width = trial.seed % 3 == 0 ? 8 : 5 + trial.Below(40);
  const int64_t copies = kBytes / 2 / sizeof(float) / (segments.Positions() * width);
  const Array pattern = trial.Random(DType::kFloat32, {segments.Positions(), width});
  const Numbers values = ValuesOf(pattern), softmax = segments.Softmax(values, width);
  trial.device.core_counts = {3};
  SegmentStatistic op;
  op.src = {nullptr, DType::kFloat32, {copies * segments.Positions(), width}};
  const auto memory = Repeat(trial, pattern, op.src);
  op.index = segments.Offsets(trial, copies);
  trial.Run(op, &SegmentStatistic::out);
  ExpectPeriodic(op.out, softmax);

  SegmentStatisticGrad backward;
  backward.grad = op.src, backward.saved = op.out, backward.index = op.index;
  trial.Run(backward, &SegmentStatisticGrad::out);
  Numbers expected(values.size());
  for (size_t i = 0; i < values.size(); ++i) expected[i] = softmax[i] * values[i];
  const Numbers sums = segments.SumAtEach(expected, width);
  for (size_t i = 0; i < values.size(); ++i) expected[i] -= softmax[i] * sums[i];
  ExpectPeriodic(backward.out, expected);
}

}  // namespace gnn::test
