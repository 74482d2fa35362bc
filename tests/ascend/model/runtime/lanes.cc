#include "runtime/lanes.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <type_traits>

#include "runtime/rules.h"

namespace model {
namespace {

// How a type is stored (Bits) and computed on (Value).
template <class T, class Unsigned>
struct Plain {
  using Value = T;
  using Bits = Unsigned;
  static T Decode(Bits bits) {
    T value;
    std::memcpy(&value, &bits, sizeof(T));
    return value;
  }
  static Bits Encode(T value) {
    Bits bits;
    std::memcpy(&bits, &value, sizeof(T));
    return bits;
  }
};

template <float (*decode)(uint16_t), uint16_t (*encode)(float)>
struct Short {
  using Value = float;
  using Bits = uint16_t;
  static float Decode(Bits bits) { return decode(bits); }
  static Bits Encode(float value) { return encode(value); }
};

template <class T>
using Integer = Plain<T, std::make_unsigned_t<T>>;

template <class Visit>
void WithFormat(Type type, Visit visit) {
  // clang-format off
  switch (type) {
    case Type::kF16: return visit(Short<HalfToFloat, FloatToHalf>{});
    case Type::kBF16: return visit(Short<BFloatToFloat, FloatToBFloat>{});
    case Type::kF32: return visit(Plain<float, uint32_t>{});
    case Type::kI8: return visit(Integer<int8_t>{});
    case Type::kU8: return visit(Integer<uint8_t>{});
    case Type::kI16: return visit(Integer<int16_t>{});
    case Type::kU16: return visit(Integer<uint16_t>{});
    case Type::kI32: return visit(Integer<int32_t>{});
    case Type::kU32: return visit(Integer<uint32_t>{});
    case Type::kI64: return visit(Integer<int64_t>{});
    case Type::kU64: return visit(Integer<uint64_t>{});
    default: throw std::logic_error("not an element type");
  }
  // clang-format on
}

template <class Bits>
Bits Get(const void *bytes, int64_t i) {
  Bits bits;
  std::memcpy(&bits, static_cast<const uint8_t *>(bytes) + i * sizeof(Bits), sizeof(Bits));
  return bits;
}

template <class Bits>
void Put(Bytes to, int64_t i, Bits bits, bool undefined) {
  const Bits shadow = undefined ? std::numeric_limits<Bits>::max() : 0;
  std::memcpy(to.data + i * sizeof(Bits), &bits, sizeof(Bits));
  std::memcpy(to.undefined + i * sizeof(Bits), &shadow, sizeof(Bits));
}

template <class Bits>
struct Lane {
  Bits bits, undefined;
};

// An operand, or with a step of 0 the instruction's scalar.
template <class Bits>
class Source {
 public:
  explicit Source(Bytes bytes) : data_(bytes.data), undefined_(bytes.undefined) {}
  Source(Bytes bytes, const void *scalar)
      : data_(scalar ? scalar : bytes.data), undefined_(scalar ? kDefined : bytes.undefined), step_(scalar ? 0 : 1) {}
  Lane<Bits> operator[](int64_t i) const { return {Get<Bits>(data_, i * step_), Get<Bits>(undefined_, i * step_)}; }

 private:
  static constexpr uint8_t kDefined[sizeof(Bits)] = {};

  const void *data_, *undefined_;
  int64_t step_ = 1;
};

// NaN wins, and +0 is above -0.
template <bool max, class T>
T Extreme(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isunordered(a, b)) return std::numeric_limits<T>::quiet_NaN();
    if (a == b) return std::signbit(a) == max ? b : a;
  }
  return max ? std::max(a, b) : std::min(a, b);
}

template <class F>
void Arithmetic(const Instruction &in, const Lanes &lanes, bool flushes) {
  using T = typename F::Value;
  using Bits = typename F::Bits;
  // Integers wrap.
  using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
  const Source<Bits> a(lanes.a), b(lanes.b.data ? lanes.b : lanes.a, in.scalar);
  const auto map = [&, dst = lanes.dst, count = lanes.count](auto function) {
    for (int64_t i = 0; i < count; ++i) {
      const Lane<Bits> x = a[i], y = b[i];
      const auto result = static_cast<T>(function(F::Decode(x.bits), F::Decode(y.bits)));
      Put(dst, i, F::Encode(result), (x.undefined | y.undefined) != 0);
    }
  };
  const Op op = in.op;
  if (op == Op::kAdd || op == Op::kAdds) return map([](Wide x, Wide y) { return x + y; });
  if (op == Op::kSub) return map([](Wide x, Wide y) { return x - y; });
  if (op == Op::kMul || op == Op::kMuls) return map([](Wide x, Wide y) { return x * y; });
  if (op == Op::kMax || op == Op::kMaxs) return map([](T x, T y) { return Extreme<true>(x, y); });
  if (op == Op::kMin || op == Op::kMins) return map([](T x, T y) { return Extreme<false>(x, y); });
  if constexpr (std::is_floating_point_v<T>) {
    const float least = !flushes ? 0 : in.type == Type::kF16 ? 0x1p-14f : 0x1p-126f;
    const auto flush = [least](float x) { return std::fabs(x) < least ? std::copysign(0.0f, x) : x; };
    if (op == Op::kDiv) return map([&](T x, T y) { return flush(flush(x) / flush(y)); });
    if (op == Op::kExp) return map([&](T x, T) { return flush(std::exp(x)); });
    if (op == Op::kLn) return map([&](T x, T) { return std::log(flush(x)); });
    if (op == Op::kSqrt) return map([&](T x, T) { return std::sqrt(flush(x)); });
  }
  throw std::logic_error("not an arithmetic call");
}

// The vendor's signed left shift keeps the sign bit, unlike C++'s, so its result is undefined here where they differ.
template <class F>
void Shift(const Instruction &in, const Lanes lanes) {
  using T = typename F::Value;
  using Bits = typename F::Bits;
  if constexpr (std::is_integral_v<T>) {
    const Bits by = Get<Bits>(in.scalar, 0);
    Require(by < 8 * sizeof(T), Rule::kVectorRange, "a shift by ", by, " bits");
    const Source<Bits> source(lanes.a);
    for (int64_t i = 0; i < lanes.count; ++i) {
      const Lane<Bits> x = source[i];
      const auto shift = [&](Bits bits) -> Bits {
        return in.op == Op::kShiftLeft ? uint64_t{bits} << by : F::Encode(F::Decode(bits) >> by);
      };
      const Bits result = shift(x.bits);
      const bool flips = std::is_signed_v<T> && (result ^ x.bits) >> (8 * sizeof(T) - 1);
      Put(lanes.dst, i, result, shift(x.undefined) != 0 || flips);
    }
  }
}

template <class F>
void Compare(const Instruction &in, const Lanes &lanes, bool nan_is_unequal) {
  using Bits = typename F::Bits;
  // Whether the comparison holds where a is below, equal to, above or unordered with b.
  constexpr int kOutcomes[] = {0b0001, 0b0100, 0b0010, 0b0011, 0b0110, 0b0101};
  const int holds = kOutcomes[static_cast<int>(in.comparison)] | (in.comparison == Comparison::NE && nan_is_unequal)
                                                                     << 3;
  const Source<Bits> a(lanes.a), b(lanes.b);
  for (int64_t byte = 0; byte < lanes.count / 8; ++byte) {
    int result = 0, undefined = 0;
    for (int bit = 0; bit < 8; ++bit) {
      const Lane<Bits> p = a[byte * 8 + bit], q = b[byte * 8 + bit];
      const auto x = F::Decode(p.bits), y = F::Decode(q.bits);
      result |= (holds >> (3 - 3 * (x < y) - 2 * (x == y) - (x > y)) & 1) << bit;
      undefined |= ((p.undefined | q.undefined) != 0) << bit;
    }
    lanes.dst.data[byte] = result;
    lanes.dst.undefined[byte] = undefined;
  }
}

template <class Bits>
void Select(const Lanes lanes) {
  const Source<Bits> a(lanes.a), b(lanes.b);
  for (int64_t i = 0; i < lanes.count; ++i) {
    const Lane<Bits> x = a[i], y = b[i];
    const auto first = static_cast<Bits>(-(lanes.mask.data[i / 8] >> i % 8 & 1));
    const bool undefined = (x.undefined & first) | (y.undefined & ~first) | (lanes.mask.undefined[i / 8] >> i % 8 & 1);
    Put<Bits>(lanes.dst, i, (x.bits & first) | (y.bits & ~first), undefined);
  }
}

// An integer result that does not fit is undefined: a kernel may count on neither wrapping nor saturation.
template <class From, class To>
void Cast(const Lanes lanes) {
  using T = typename To::Value;
  const Source<typename From::Bits> source(lanes.a);
  for (int64_t i = 0; i < lanes.count; ++i) {
    const auto lane = source[i];
    auto value = From::Decode(lane.bits);
    bool fits = true;
    if constexpr (std::is_integral_v<T> && std::is_integral_v<decltype(value)>) {
      T ignored;
      fits = !__builtin_add_overflow(value, 0, &ignored);
    } else if constexpr (std::is_integral_v<T>) {
      value = std::nearbyint(value);
      fits = value >= std::numeric_limits<T>::min() && value < std::ldexp(1.0, std::numeric_limits<T>::digits);
    }
    Put(lanes.dst, i, To::Encode(fits ? static_cast<T>(value) : T{}), lane.undefined != 0 || !fits);
  }
}

}  // namespace

void Compute(const Instruction &in, const Lanes &lanes, bool is_950) {
  WithFormat(in.type, [&](auto format) {
    using F = decltype(format);
    using Bits = typename F::Bits;
    switch (in.op) {
      case Op::kDuplicate:
        for (int64_t i = 0; i < lanes.count; ++i) Put(lanes.dst, i, Get<Bits>(in.scalar, 0), false);
        return;
      case Op::kShiftLeft:
      case Op::kShiftRight:
        return Shift<F>(in, lanes);
      case Op::kCast:
        return WithFormat(in.result, [&](auto to) { Cast<F, decltype(to)>(lanes); });
      case Op::kCompare:
        return Compare<F>(in, lanes, is_950);
      case Op::kSelect:
        return Select<Bits>(lanes);
      default:
        return Arithmetic<F>(in, lanes, is_950);
    }
  });
}

void Sum(Type type, const Lanes &lanes) {
  WithFormat(type, [&](auto format) {
    using F = decltype(format);
    using Bits = typename F::Bits;
    if constexpr (std::is_floating_point_v<typename F::Value>) {
      const Source<Bits> source(lanes.a);
      Bits sums[kRepeatBytes / sizeof(Bits)] = {};
      bool undefined = false;
      for (int64_t i = 0; i < lanes.count; ++i) {
        sums[i] = source[i].bits;
        undefined |= source[i].undefined != 0;
      }
      for (int64_t step = 1; step < lanes.count; step *= 2) {
        for (int64_t i = 0; i + step < lanes.count; i += 2 * step) {
          sums[i] = F::Encode(F::Decode(sums[i]) + F::Decode(sums[i + step]));
        }
      }
      Put(lanes.dst, 0, sums[0], undefined);
    }
  });
}

}  // namespace model
