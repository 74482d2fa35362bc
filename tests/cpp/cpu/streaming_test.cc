// Outputs large enough to be written past the cache.
#include <algorithm>
#include <cstring>

#include "kernel/common/ops/segment_gather.h"
#include "kernel/common/ops/segment_reduce.h"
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

}  // namespace

KERNEL_TEST(StreamedGathers, 2) {
  constexpr int64_t kSegments = 1000;
  SegmentGather op;
  op.src = trial.Random(trial.AnyType(), {kSegments, 100 + trial.Width()});
  const int64_t row_bytes = op.src.Bytes() / kSegments, length = kBytes / row_bytes;
  Numbers keys = trial.Keys(length, kSegments);
  op.layout = trial.seed % 2 == 0 ? Layout::kCoo : Layout::kScatter;
  if (op.layout == Layout::kCoo) std::sort(keys.begin(), keys.end());
  op.index = trial.Make(trial.IndexType(), {length}, keys);
  trial.Run(op, &SegmentGather::out);
  for (int64_t row = 0; row < length; ++row) {
    const char *expected = op.src.As<char>() + static_cast<int64_t>(keys[row]) * row_bytes;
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

}  // namespace gnn::test
