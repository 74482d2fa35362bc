// A random problem for the segment primitives, in any layout, with a 1-D, batched, broadcast or element-wise index.
#pragma once

#include <algorithm>

#include "kernel/common/enums.h"
#include "tests/cpp/primitives/trial.h"

namespace gnn::test {

// Data is [batch, batch, length, group, feature].
struct SegmentProblem {
  static constexpr int64_t kAxis = 2;

  explicit SegmentProblem(Trial &trial)
      : layout(trial.Pick({Layout::kCsr, Layout::kCoo, Layout::kScatter, Layout::kPaddedScatter})) {
    const bool large = trial.IsLarge();
    do {
      length = large ? trial.Pick<int64_t>({1100, 3001, 9000, 20000, 70001, 150000})
                     : trial.Pick<int64_t>({0, 1, 7, 40, 130, 300, 300, 700, 1500, 5000});
      segments = trial.Pick<int64_t>({1, 2, 5, 33, 300}) * (large && trial.OneIn(2) ? 100 : 1);
      rows = {trial.Pick<int64_t>({1, 1, 2}), trial.Pick<int64_t>({1, 1, 3}), length, trial.Pick<int64_t>({1, 1, 2}),
              trial.OneIn(2) ? trial.Pick<int64_t>({1, 1, 2, 4, 8, 16, 32, 64, 128, 150, 700}) : trial.Width()};
    } while (!trial.Suits(Product(rows, 0, 5)) || Product(PerSegment(), 0, 5) > (large ? 100000 : 30000));
    if (trial.OneIn(30)) rows[trial.Pick({0, 4})] = 0;

    Shape shape = {trial.OneIn(2) ? rows[0] : 1, trial.OneIn(2) ? rows[1] : 1, length};
    Numbers entries;
    if (IsScatter(layout)) {
      shape.push_back(trial.OneIn(2) ? rows[3] : 1);
      shape.push_back(rows[4] < 9 && trial.OneIn(2) ? rows[4] : 1);
      if (trial.OneIn(15)) shape[kAxis] = 1;
      entries = Keys(trial, Product(shape, 0, 5));
    }
    for (int64_t run = 0; !IsScatter(layout) && run < shape[0] * shape[1]; ++run) {
      Numbers part = layout == Layout::kCsr ? trial.Offsets(segments, length) : trial.Keys(length, segments);
      std::sort(part.begin(), part.end());
      entries.insert(entries.end(), part.begin(), part.end());
    }
    if (layout == Layout::kCsr) shape[kAxis] = segments + 1;
    index = trial.Make(trial.IndexType(), shape, entries);
  }

  // A scatter of `length` rows by a 1-D index.
  SegmentProblem(Trial &trial, int64_t length, int64_t segments, int64_t features)
      : layout(trial.Pick({Layout::kScatter, Layout::kPaddedScatter})),
        length(length),
        segments(segments),
        rows{1, 1, length, 1, features},
        index(trial.Make(trial.IndexType(), {1, 1, length, 1, 1}, Keys(trial, length))) {}

  bool IsPadded() const { return layout == Layout::kPaddedScatter; }
  Numbers Keys(Trial &trial, int64_t count) const {
    return IsPadded() ? trial.Padded(trial.Keys(count, segments)) : trial.Keys(count, segments);
  }

  Shape PerSegment() const { return {rows[0], rows[1], segments, rows[3], rows[4]}; }
  int64_t Inner() const { return rows[3] * rows[4]; }
  int64_t PositionOf(int64_t element) const { return element / Inner() % length; }

  // For each element of a per-segment array, the elements of a per-position array that belong to it, in order.
  std::vector<std::vector<int64_t>> Members() const {
    std::vector<std::vector<int64_t>> members(Product(PerSegment(), 0, 5));
    const Numbers entries = ValuesOf(index);
    Shape strides;
    for (int64_t axis = 0; axis < 5; ++axis) strides.push_back(Product(rows, axis + 1, 5));
    for (int64_t element = 0; element < rows[0] * strides[0]; ++element) {
      int64_t at = 0;
      for (int64_t axis = 0; axis < index.Rank(); ++axis) {
        const bool fixed = index.shape[axis] == 1 || (layout == Layout::kCsr && axis == kAxis);
        at = at * index.shape[axis] + (fixed ? 0 : element / strides[axis] % rows[axis]);
      }
      const auto run = entries.begin() + at;
      const int64_t segment =
          layout == Layout::kCsr ? std::upper_bound(run, run + segments + 1, PositionOf(element)) - run - 1 : *run;
      if (segment < 0 || segment == segments) continue;
      members[(element / Inner() / length * segments + segment) * Inner() + element % Inner()].push_back(element);
    }
    return members;
  }

  // Sets the arguments that the segment primitives share.
  template <class Op>
  Op Make(int64_t size) const {
    Op op;
    op.index = index;
    op.layout = layout;
    op.dim = kAxis;
    op.size = size;
    return op;
  }

  Layout layout;
  int64_t length, segments;
  Shape rows;
  Array index;
};

inline Numbers At(const Numbers &values, const std::vector<int64_t> &elements) {
  Numbers picked;
  for (const int64_t element : elements) picked.push_back(values[element]);
  return picked;
}

}  // namespace gnn::test
