// Outputs large enough to be written past the cache.
#include <algorithm>
#include <cstring>

#include "kernel/common/ops/segment_gather.h"
#include "kernel/common/ops/segment_reduce.h"
#include "tests/cpp/primitives/trial.h"

namespace gnn::test {
namespace {

constexpr int64_t kBytes = 34 << 20;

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
  const Array pattern = trial.Random(dtype, {1009});
  const int64_t width = 100 + trial.Width(), rows = kBytes / SizeOf(dtype) / width;
  SegmentReduce op;
  op.src = {nullptr, dtype, {rows, width}};
  const auto memory = trial.device.Allocate(op.src);
  op.src.data = memory.get();
  for (int64_t at = 0; at < op.src.Bytes(); at += pattern.Bytes()) {
    std::memcpy(memory.get() + at, pattern.data, std::min(pattern.Bytes(), op.src.Bytes() - at));
  }
  Numbers offsets;
  for (int64_t row = 0; row <= rows; ++row) offsets.push_back(row);
  op.index = trial.Make(trial.IndexType(), {rows + 1}, offsets);
  trial.device.core_counts = {5};
  trial.Run(op, &SegmentReduce::out, &SegmentReduce::arg);
  Require(std::memcmp(op.out.data, op.src.data, op.src.Bytes()) == 0, "the rows changed");
}

}  // namespace gnn::test
