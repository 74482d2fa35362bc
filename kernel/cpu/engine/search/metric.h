// The distance that decides, and how far the vectors' estimate of it can be off.
#pragma once

#include <cmath>

#include "kernel/cpu/engine/search/search.h"
#include "kernel/cpu/simd/unroll.h"

namespace gnn::cpu::GNN_ISA {

struct Neighbor {
  double distance;
  int32_t id;
  GNN_INLINE bool operator<(const Neighbor &other) const {
    return distance < other.distance || (distance == other.distance && id < other.id);
  }
};

// Coordinates are scaled by a power of two to just below this one, where squares are furthest from underflow.
template <class T>
constexpr int kTopExponent = sizeof(T) == 4 ? 48 : 490;

// All distances are squared, and between scaled points.
template <class T>
struct Metric {
  static constexpr T kFarthest = std::numeric_limits<T>::max(), kTiny = std::numeric_limits<T>::min();

  Metric(const SearchRules &rules, const T *rows, double scale)
      : rules(rules),
        rows(rows),
        dims(rules.dims),
        scale(scale),
        reach(SquareOfRadius(rules.r + rules.blur, scale)),
        sure(SquareOfRadius(std::max(0.0, rules.r - rules.blur), scale)),
        right_angle(rules.is_on_sphere ? 2 * scale * scale : 0),
        doubt(static_cast<T>(1 + 2 * (dims + 4.0) * std::numeric_limits<T>::epsilon() + 4 * kRightAngleError)),
        outer(static_cast<T>(std::min<double>(reach * doubt + kTiny, kFarthest))),
        inner(static_cast<T>(std::min<double>(sure / doubt - kTiny, kFarthest))) {}

  // A point whose estimate is above this is farther than one whose estimate is `estimate`, or that one may be out of
  // reach.
  GNN_INLINE T Beyond(T estimate) const { return std::max(estimate * doubt + kTiny, estimate < inner ? 0 : outer); }

  // `self` is the query's id.
  GNN_INLINE bool Reaches(double distance, int32_t self, int32_t id) const {
    return distance < sure || (distance < reach && rules.is_in_reach(self, id));
  }

  // To the point whose coordinate d is at(d). It grows with each difference, so it bounds a box too.
  template <class At>
  GNN_INLINE double Exact(const T *query, At at) const {
    const auto add = [&](double &sum, int64_t d) GNN_LAMBDA {
      const double difference = double{query[d]} - at(d);
      sum += Unfused(difference * difference);
    };
    double sum = 0;
    int64_t d = 0;
    if (dims >= 8) {
      double sums[8] = {};
      for (; d + 8 <= dims; d += 8) Unroll<8>([&](auto i) GNN_LAMBDA { add(sums[i], d + i); });
      sum = ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
    }
    for (; d < dims; ++d) add(sum, d);
    return std::abs(sum - right_angle) < right_angle * kRightAngleError ? right_angle : sum;
  }
  double ExactTo(const T *query, int32_t id) const {
    const T *const row = rows + id * dims;
    return Exact(query, [&](int64_t d) GNN_LAMBDA { return row[d] * scale; });
  }

  const SearchRules &rules;
  const T *const rows;
  const int64_t dims;
  const double scale, reach, sure, right_angle;
  const T doubt;
  // A point is out of reach with an estimate above the one, and within it with one below the other.
  const T outer, inner;

 private:
  static constexpr double kRightAngleError = 1e-14;

  // A fused multiply-add would round in another way on some CPUs, and tell (a, b) from (b, a).
  GNN_INLINE static double Unfused(double value) {
#if defined(__x86_64__)
    asm("" : "+x"(value));
#elif defined(__aarch64__)
    asm("" : "+w"(value));
#endif
    return value;
  }
};

}  // namespace gnn::cpu::GNN_ISA
