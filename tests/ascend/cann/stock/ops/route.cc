// Stock operators that only the py_method route and the stock side of ../../../npu/timings.py launch.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "stock/aclnn.h"
#include "stock/aclop.h"

namespace cann {

ACLNN(Sort, Takes(kAny & ~Only(kFloat64), kAny & ~On950(Only(kFloat64)), Only(kInt64)), Tensor self, bool stable,
      int64_t axis, bool descending, Tensor values, Tensor indices) {
  const auto order = [&](const Numbers &line) {
    Numbers positions(line.size());
    std::iota(positions.begin(), positions.end(), 0);
    // Equal values then come out in the order that a caller would least expect.
    if (!stable) std::reverse(positions.begin(), positions.end());
    std::stable_sort(positions.begin(), positions.end(),
                     [&](size_t a, size_t b) { return descending ? line[a] > line[b] : line[a] < line[b]; });
    return positions;
  };
  MapLines(indices, self, axis, [&](Numbers &line) { line = order(line); });
  MapLines(values, self, axis, [&](Numbers &line) {
    Numbers sorted = order(line);
    for (Number &entry : sorted) entry = line[entry];
    line = sorted;
  });
}

ACLNN(Gather, Takes(kAny, kIndices, kAny), Tensor self, int64_t axis, Tensor index, Tensor out) {
  const Numbers lines = self.Last({axis}).Read();
  auto first = lines.begin();
  MapLines(out, index, axis, [&](Numbers &line) {
    const Numbers source(first, first + self.Length(axis));
    for (Number &entry : line) entry = source.at(entry);
    first += source.size();
  });
}

constexpr DTypes kSearchable = kNumbers & ~Only(kBFloat16);
ACLNN(SearchSorted, Takes(kSearchable, kSearchable, Only(kInt64), kIndices), Tensor sorted, Tensor self, bool /*int32*/,
      bool right, OptionalTensor sorter, Tensor out) {
  Require(!sorter, kUnsupported, "the stand-in takes no sorter");
  const Numbers sequences = sorted.Read();
  const int64_t length = sorted.Length(-1);
  auto first = sequences.begin();
  MapLines(out, self, -1, [&](Numbers &line) {
    const auto last = first + length;
    for (Number &x : line) x = (right ? std::upper_bound(first, last, x) : std::lower_bound(first, last, x)) - first;
    if (sorted.Rank() > 1) first = last;
  });
}

// The dtypes are those of MindSpore's page for the operator, since CANN's covers only the 950.
constexpr DTypes kSegmentable = Only(kFloat16, kFloat32, kInt32);
ACLOP(UnsortedSegmentMax, Takes(kSegmentable, kIndices, kIndices, kSegmentable)) {
  const Number lowest = out[0].dtype == kInt32     ? std::numeric_limits<int32_t>::lowest()
                        : out[0].dtype == kFloat32 ? std::numeric_limits<float>::lowest()
                                                   : -65504.0L;
  Fill(out[0], lowest);
  const Numbers ids = in[1].Read();
  for (size_t i = 0; i < ids.size(); ++i) {
    const Tensor segment = out[0].At(0, ids[i]);
    // No document says that a NaN wins.
    Map(segment, segment, in[0].At(0, i), [](Number best, Number x) { return std::fmax(best, x); });
  }
}

ACLOP(UnsortedSegmentSum, Takes(kSegmentable, kIndices, kIndices, kSegmentable)) {
  Fill(out[0], 0);
  const Numbers ids = in[1].Read();
  for (size_t i = 0; i < ids.size(); ++i) {
    const Tensor segment = out[0].At(0, ids[i]);
    Map(segment, segment, in[0].At(0, i), [&](Number sum, Number x) { return Plus(segment.dtype, sum, x); });
  }
}

ACLOP(GatherV2, Takes(kAny, kIndices, kIndices, kAny)) {
  const Numbers positions = in[1].Read();
  Require(in[1].Rank() == 1, kUnsupported, "the stand-in takes only a vector of positions");
  const int64_t axis = in[2].Read().front();
  for (size_t i = 0; i < positions.size(); ++i) Copy(out[0].At(axis, i), in[0].At(axis, positions[i]));
}

}  // namespace cann
