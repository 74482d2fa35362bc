// Scalar definitions of the reductions, over the values of one segment and feature.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "kernel/common/enums.h"
#include "tests/cpp/primitives/trial.h"

namespace gnn::test {

constexpr Number kInf = INFINITY, kNaN = NAN;

inline Number Sum(const Numbers &values) {
  Number sum = 0;
  for (const Number value : values) sum += value;
  return sum;
}

struct Reduced {
  Number value;
  int64_t winner = -1;  // among the values
};

inline Reduced ReduceValues(Reduce reduce, DType dtype, Numbers values, std::optional<Number> start = {}) {
  const int64_t count = std::max<int64_t>(values.size(), 1);
  if (IsExtremum(reduce)) {
    Reduced best{start.value_or(0)};
    for (size_t i = 0; i < values.size(); ++i) {
      const bool no_better = reduce == Reduce::kMin ? values[i] >= best.value : values[i] <= best.value;
      if ((i == 0 && !start) || (!std::isnan(best.value) && !no_better)) best = {values[i], static_cast<int64_t>(i)};
    }
    return best;
  }
  if (start) values.push_back(*start);
  if (IsFloat(dtype)) {
    Number product = 1;
    for (const Number value : values) product *= value;
    return {reduce == Reduce::kMul ? product : Sum(values) / (reduce == Reduce::kMean ? count : 1)};
  }
  __int128 sum = 0;
  uint64_t product = 1;
  for (const Number value : values) {
    sum += static_cast<int64_t>(value);
    product *= static_cast<int64_t>(value);
  }
  if (reduce == Reduce::kMean) sum = sum / count - (sum % count < 0);
  return {Wrapped(reduce == Reduce::kMul ? product : sum, dtype)};
}

inline Number LogSumExp(const Numbers &values) {
  const Number top = ReduceValues(Reduce::kMax, DType::kFloat32, values, -kInf).value;
  if (!std::isfinite(top)) return top;
  Number sum = 0;
  for (const Number value : values) sum += std::exp(value - top);
  return top + std::log(sum);
}

inline Numbers LogSoftmax(Numbers values) {
  const Number total = LogSumExp(values);
  for (Number &value : values) value = total == -kInf ? -kInf : total == kInf ? kNaN : value - total;
  return values;
}

}  // namespace gnn::test
