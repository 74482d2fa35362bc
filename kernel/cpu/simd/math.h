// Vector functions. For exp and log, float64 uses the C library's, lane by lane.
#pragma once

#include <cmath>
#include <limits>

#include "kernel/cpu/simd/vec.h"

namespace gnn::cpu::GNN_ISA {

template <class A>
constexpr A kInfinity = std::numeric_limits<A>::infinity();
template <class A>
constexpr A kNaN = std::numeric_limits<A>::quiet_NaN();

// ln 2 in two parts, the first short enough that its product with an exponent is exact.
constexpr float kLn2High = 0x1.62ep-1f, kLn2Low = 0x1.0bfbe8p-15f;

// exp(x) * 2^kScale, within 2 ulp. Results below the smallest normal number are 0, and those above 2^127.5 infinite.
template <int kScale = 0>
GNN_INLINE Vec<float> Exp(Vec<float> x) {
  constexpr float kRound = 0x1.8p23f + 127 + kScale;  // leaves round(x / ln 2), biased as an exponent, in the low bits
  constexpr float kLogOfScale = kScale * (kLn2High + kLn2Low);
  const Vec<float> bounded = LessOr(Splat(88.5f - kLogOfScale), x);
  const Vec<float> shifted = bounded * 1.44269504f + kRound, n = shifted - kRound;
  const Vec<float> r = bounded - n * kLn2High - n * kLn2Low;
  // A least-squares fit of (exp(r) - 1 - r) / r^2 on |r| <= ln 2 / 2.
  const Vec<float> tail =
      (((0.00137511503f * r + 0.00836898723f) * r + 0.0416695443f) * r + 0.166665179f) * r + 0.499999885f;
  const Vec<float> result = ((tail * r + 1) * r + 1) * BitCast<Vec<float>>(BitCast<Vec<uint32_t>>(shifted) << 23);
  return x < -87.33f - kLogOfScale ? Vec<float>{} : result;
}

// For sums of exponentials: 0, normal positive numbers, infinity and NaN.
GNN_INLINE Vec<float> Log(Vec<float> x) {
  // x = m * 2^exponent, with m from sqrt(1/2) to sqrt(2), and log m = 2 atanh((m - 1) / (m + 1)).
  const Vec<int32_t> bits = BitCast<Vec<int32_t>>(x), exponent = (bits - 0x3f3504f3) >> 23;
  const auto m = BitCast<Vec<float>>(bits - exponent * (1 << 23)), n = __builtin_convertvector(exponent, Vec<float>);
  const Vec<float> s = (m - 1) / (m + 1), z = s * s;
  const Vec<float> series = s * z * (((z * (2.f / 9) + 2.f / 7) * z + 2.f / 5) * z + 2.f / 3);
  const Vec<float> result = n * kLn2High + (2 * s + (series + n * kLn2Low));
  return x == 0 ? Splat(-kInfinity<float>) : x < kInfinity<float> ? result : x;
}

template <int kScale = 0>
GNN_INLINE Vec<double> Exp(Vec<double> x) {
  for (int i = 0; i < kLanes<double>; ++i) x[i] = std::exp(x[i]);
  return x * static_cast<double>(int64_t{1} << kScale);
}

GNN_INLINE Vec<double> Log(Vec<double> x) {
  for (int i = 0; i < kLanes<double>; ++i) x[i] = std::log(x[i]);
  return x;
}

template <class V>
GNN_INLINE V LeakyRelu(V x, V slope) {
  return x > 0 ? x : x * slope;
}

}  // namespace gnn::cpu::GNN_ISA
