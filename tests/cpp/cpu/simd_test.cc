// The conversions and vector functions of kernel/cpu/simd.
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <numeric>

#include "tests/cpp/cpu/vector_map.h"
#include "tests/cpp/primitives/half.h"
#include "tests/cpp/primitives/trial.h"

namespace gnn::test {
namespace {

template <class To, class From>
std::vector<To> Map(VectorMap::Function function, std::vector<From> src, DType from = DType::kFloat32,
                    DType to = DType::kFloat32) {
  std::vector<To> out(src.size());
  const Shape shape = {static_cast<int64_t>(src.size())};
  cpu::Run(VectorMap{function, {src.data(), from, shape}, {out.data(), to, shape}});
  return out;
}

// The special values, and every kStride-th float from the seed on: that many rounds would try them all.
std::vector<float> Sweep(const Trial &trial) {
  constexpr int kStride = 4093;
  std::vector<float> values = {0, -0.f, 1, FLT_TRUE_MIN, FLT_MIN, FLT_MAX, -FLT_MAX, INFINITY, -INFINITY, NAN};
  for (uint64_t next = trial.seed; next <= UINT32_MAX; next += kStride) {
    const auto bits = static_cast<uint32_t>(next);
    std::memcpy(&values.emplace_back(), &bits, sizeof(bits));
  }
  return values;
}

bool Same(double a, double b) { return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b); }

bool WithinUlps(float got, double exact, double ulps) {
  if (!std::isnormal(exact)) return Same(got, exact);
  return std::abs(got - exact) <= std::ldexp(ulps, std::ilogb(exact) - 23);
}

void Check(bool right, const char *function, double x, double got, double exact) {
  if (right) return;
  char text[128];
  std::snprintf(text, sizeof(text), "%s(%.9g) is %.9g, not %.9g", function, x, got, exact);
  Require(false, text);
}

}  // namespace

KERNEL_TEST(WideningEveryHalf, 1) {
  std::vector<uint16_t> all(1 << 16);
  std::iota(all.begin(), all.end(), 0);
  for (const DType dtype : {DType::kFloat16, DType::kBFloat16}) {
    const auto got = Map<float>(VectorMap::kConvert, all, dtype);
    for (const uint16_t bits : all) {
      const double exact = HalfFormat(dtype).Decode(bits);
      Check(Same(got[bits], exact), NameOf(dtype), bits, got[bits], exact);
    }
  }
}

// Every half, the midpoint above it, and the floats on both sides of each.
KERNEL_TEST(RoundingToHalves, 1) {
  for (const DType dtype : {DType::kFloat16, DType::kBFloat16}) {
    const HalfFormat format(dtype);
    std::vector<float> values = Sweep(trial);
    for (int bits = 0; bits < format.Infinity(); ++bits) {
      const int lower = std::min(bits, format.Infinity() - 2);
      const float half = format.Decode(bits), step = format.Decode(lower + 1) - format.Decode(lower);
      for (const float x : {half, -half, half + step / 2, -half - step / 2}) {
        values.insert(values.end(), {x, std::nextafterf(x, INFINITY), std::nextafterf(x, -INFINITY)});
      }
    }
    const auto rounded = Map<uint16_t>(VectorMap::kConvert, values, DType::kFloat32, dtype);
    for (size_t i = 0; i < values.size(); ++i) {
      const double got = format.Decode(rounded[i]), exact = format.Decode(format.Encode(values[i]));
      Check(Same(got, exact), NameOf(dtype), values[i], got, exact);
    }
  }
}

KERNEL_TEST(Exponentials, 1) {
  const std::vector<float> x = Sweep(trial), got = Map<float>(VectorMap::kExp, x);
  for (size_t i = 0; i < x.size(); ++i) {
    const double exact = std::exp(double{x[i]});
    const bool flushed = exact < 1.01 * FLT_MIN && got[i] == 0;
    const bool overflowed = exact > 0.9999 * M_SQRT2 * 0x1p127 && got[i] == INFINITY;
    Check(flushed || overflowed || WithinUlps(got[i], exact, 2), "Exp", x[i], got[i], exact);
    Check(x[i] != 0 || got[i] == 1, "Exp", x[i], got[i], 1);
  }
}

KERNEL_TEST(Logarithms, 1) {
  const std::vector<float> x = Sweep(trial), got = Map<float>(VectorMap::kLog, x);
  for (size_t i = 0; i < x.size(); ++i) {
    if (x[i] < FLT_MIN && x[i] != 0) continue;
    const double exact = std::log(double{x[i]});
    Check(WithinUlps(got[i], exact, 2), "Log", x[i], got[i], exact);
  }
}

}  // namespace gnn::test
