// What MaskedNorm and its gradient ask of their arguments.
#pragma once

#include <initializer_list>
#include <utility>

#include "infer/rules/checks.h"

namespace gnn {

// Returns the number of features. Each of `vectors` has one entry for each.
inline int64_t CheckNormalized(const Checker &check, const Array &x, const OptionalArray &mask, double eps,
                               std::initializer_list<std::pair<const char *, const Array *>> vectors) {
  check.Float("x", x);
  if (x.dtype != DType::kFloat64) check.SameDType("x", x, "a statistic", DType::kFloat32);
  check.Rank("x", x, 2, 2);
  if (mask) {
    check.Bool("mask", *mask);
    check.HasShape("mask", *mask, {LengthOf(x, 0)});
  }
  check.Require(eps == kAnyFloat || eps >= 0, "eps must not be negative, got ", eps);
  Shape features = {LengthOf(x, 1)};
  for (const auto &[name, vector] : vectors) {
    check.SameDType(name, *vector, "x", x.dtype);
    features = check.HasShape(name, *vector, features);
  }
  return features[0];
}

}  // namespace gnn
