// Loads that widen a stored type to its accumulator, and stores that round back.
#pragma once

#include "kernel/common/array.h"
#include "kernel/cpu/simd/vec.h"

namespace gnn::cpu::GNN_ISA {

enum class Float16 : uint16_t {};
enum class BFloat16 : uint16_t {};

// What arithmetic on T is done in: float, double or int64_t.
template <class T>
using Acc = std::conditional_t<std::is_enum_v<T>, float, std::conditional_t<std::is_integral_v<T>, int64_t, T>>;

// One stored element for each lane of the accumulator.
template <class T>
using Stored = typename VectorOf<std::conditional_t<std::is_enum_v<T>, uint16_t, T>, kLanes<Acc<T>>>::Type;

// The masked forms of the AVX-512 intrinsics are used because GCC 12 warns, wrongly, inside the plain ones.
GNN_INLINE Vec<uint32_t> ZeroExtend(Stored<Float16> bits) {
#if defined(GNN_ISA_AVX512)
  return BitCast<Vec<uint32_t>>(_mm512_maskz_cvtepu16_epi32(0xffff, BitCast<__m256i>(bits)));
#elif defined(GNN_ISA_AVX2)
  return BitCast<Vec<uint32_t>>(_mm256_cvtepu16_epi32(BitCast<__m128i>(bits)));
#else
  return __builtin_convertvector(bits, Vec<uint32_t>);
#endif
}

GNN_INLINE Vec<float> FromFloat16(Stored<Float16> bits) {
#if defined(GNN_ISA_AVX512)
  return _mm512_maskz_cvtph_ps(0xffff, BitCast<__m256i>(bits));
#elif defined(GNN_ISA_AVX2)
  return _mm256_cvtph_ps(BitCast<__m128i>(bits));
#elif defined(GNN_ISA_NEON)
  return BitCast<Vec<float>>(vcvt_f32_f16(BitCast<float16x4_t>(bits)));
#else
  const Vec<uint32_t> wide = ZeroExtend(bits), magnitude = (wide & 0x7fff) << 13;
  // The product moves the exponent's bias, and normalises a subnormal.
  const auto scaled = BitCast<Vec<uint32_t>>(BitCast<Vec<float>>(magnitude) * 0x1p112f);
  return BitCast<Vec<float>>((magnitude >= (0x7c00u << 13) ? magnitude | 0x7f800000 : scaled) | (wide & 0x8000) << 16);
#endif
}

GNN_INLINE Stored<Float16> ToFloat16(Vec<float> value) {
#if defined(GNN_ISA_AVX512)
  return BitCast<Stored<Float16>>(_mm512_maskz_cvtps_ph(0xffff, value, _MM_FROUND_TO_NEAREST_INT));
#elif defined(GNN_ISA_AVX2)
  return BitCast<Stored<Float16>>(_mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
#elif defined(GNN_ISA_NEON)
  return BitCast<Stored<Float16>>(vcvt_f16_f32(BitCast<float32x4_t>(value)));
#else
  const auto bits = BitCast<Vec<uint32_t>>(value), magnitude = bits & 0x7fffffff;
  // Adding 0.5 leaves a subnormal's ten bits, rounded, at the bottom of the sum.
  const auto subnormal = BitCast<Vec<uint32_t>>(BitCast<Vec<float>>(magnitude) + 0.5f) - 0x3f000000;
  const auto normal = (magnitude - (112u << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  const auto special = magnitude > 0x7f800000 ? Splat(0x7e00u) : Splat(0x7c00u);
  const auto result = magnitude >= (143u << 23) ? special : magnitude < (113u << 23) ? subnormal : normal;
  return __builtin_convertvector(result | (bits >> 16 & 0x8000), Stored<Float16>);
#endif
}

GNN_INLINE Vec<float> FromBFloat16(Stored<BFloat16> bits) {
#if defined(GNN_ISA_AVX512)
  // One shuffle, where widening and shifting would take two steps.
  constexpr Vec<uint32_t> kToHighHalves = Iota<uint32_t>() << 16;
  const __m512i low = _mm512_castsi256_si512(BitCast<__m256i>(bits));
  return BitCast<Vec<float>>(_mm512_maskz_permutexvar_epi16(0xaaaaaaaa, BitCast<__m512i>(kToHighHalves), low));
#elif defined(GNN_ISA_AVX2)
  // The broadcast is part of the load, which leaves one cheap shuffle where widening and shifting would take three.
  constexpr Vec<uint32_t> kToHighHalves = 0x01008080 + Iota<uint32_t>() * 0x02020000;
  const __m256i twice = _mm256_broadcastsi128_si256(BitCast<__m128i>(bits));
  return BitCast<Vec<float>>(_mm256_shuffle_epi8(twice, BitCast<__m256i>(kToHighHalves)));
#else
  return BitCast<Vec<float>>(ZeroExtend(bits) << 16);
#endif
}

GNN_INLINE Stored<BFloat16> ToBFloat16(Vec<float> value) {
  const auto bits = BitCast<Vec<uint32_t>>(value);
  const Vec<uint32_t> top = (value == value ? bits + 0x7fff + (bits >> 16 & 1) : bits | 0x400000) >> 16;
#if defined(GNN_ISA_AVX2)
  const auto both = BitCast<__m256i>(top);
  return BitCast<Stored<BFloat16>>(_mm_packus_epi32(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1)));
#else
  return __builtin_convertvector(top, Stored<BFloat16>);
#endif
}

template <class T>
GNN_INLINE Vec<Acc<T>> Load(const T *from) {
  const auto stored = LoadAs<Stored<T>>(from);
  if constexpr (std::is_same_v<T, Float16>) {
    return FromFloat16(stored);
  } else if constexpr (std::is_same_v<T, BFloat16>) {
    return FromBFloat16(stored);
  } else {
    return __builtin_convertvector(stored, Vec<Acc<T>>);
  }
}

// Floats round to nearest even; integers wrap.
template <class T>
GNN_INLINE Stored<T> ToStored(Vec<Acc<T>> value) {
  if constexpr (std::is_same_v<T, Float16>) {
    return ToFloat16(value);
  } else if constexpr (std::is_same_v<T, BFloat16>) {
    return ToBFloat16(value);
  } else {
    return __builtin_convertvector(value, Stored<T>);
  }
}

template <class T>
GNN_INLINE void Store(T *to, Vec<Acc<T>> value) {
  StoreAs(to, ToStored<T>(value));
}

// Copies `bytes`, fewer than kBelow, in a few fixed-size moves.
template <int kBelow = kVectorBytes>
GNN_INLINE void CopyShort(void *to, const void *from, int64_t bytes) {
  auto *out = static_cast<char *>(to);
  const auto *in = static_cast<const char *>(from);
  Unroll<7>([&](auto i) GNN_LAMBDA {
    constexpr int kSize = 64 >> i;
    if constexpr (kSize < kBelow) {
      if (bytes & kSize) std::memcpy(out, in, kSize), out += kSize, in += kSize;
    }
  });
}

// `from`, if kCount elements there lie before `end`. Otherwise `padded`, filled with those that do and then zeros.
template <class T, int kCount>
GNN_INLINE const T *ReadableFrom(const T *from, const T *end, T (&padded)[kCount]) {
  if (__builtin_expect(end - from >= kCount, true)) return from;
  // Not a call to memcpy, around which the caller's loop would have to spill its registers.
#pragma GCC unroll 1
  for (int i = 0; i < kCount; ++i) {
    padded[i] = i < end - from ? from[i] : T{};
    asm volatile("");
  }
  return padded;
}

// Load that reads nothing at or past `end`. Lanes past it are 0.
template <class T>
GNN_INLINE Vec<Acc<T>> LoadBefore(const T *from, const T *end) {
  T padded[kLanes<Acc<T>>];
  return Load(ReadableFrom(from, end, padded));
}

// Stores the first `count` lanes.
template <class T>
GNN_INLINE void StoreFirst(T *to, Vec<Acc<T>> value, int64_t count) {
  T padded[kLanes<Acc<T>>];
  Store(padded, value);
  CopyShort<sizeof(padded) + 1>(to, padded, count * sizeof(T));
}

// Calls body(T{}) with the C++ type of `dtype`, which must accumulate in A.
template <class A, class Body>
void WithStoredType(DType dtype, Body &&body) {
  if constexpr (std::is_same_v<A, double>) {
    body(double{});
  } else if constexpr (std::is_same_v<A, float>) {
    dtype == DType::kFloat16 ? body(Float16{}) : dtype == DType::kBFloat16 ? body(BFloat16{}) : body(float{});
  } else {
    dtype == DType::kInt8    ? body(int8_t{})
    : dtype == DType::kUInt8 ? body(uint8_t{})
    : dtype == DType::kInt16 ? body(int16_t{})
    : dtype == DType::kInt32 ? body(int32_t{})
                             : body(int64_t{});
  }
}

// Calls body(A{}) with the accumulator type of a float dtype.
template <class Body>
void WithFloatAccumulator(DType dtype, Body &&body) {
  dtype == DType::kFloat64 ? body(double{}) : body(float{});
}

template <class Body>
void WithAccumulator(DType dtype, Body &&body) {
  IsFloat(dtype) ? WithFloatAccumulator(dtype, body) : body(int64_t{});
}

// Calls body(T{}) with the C++ type of any dtype.
template <class Body>
void WithType(DType dtype, Body &&body) {
  WithAccumulator(dtype, [&](auto zero) { WithStoredType<decltype(zero)>(dtype, body); });
}

template <class A>
constexpr DType kDTypeOf = std::is_same_v<A, float>      ? DType::kFloat32
                           : std::is_same_v<A, double>   ? DType::kFloat64
                           : std::is_same_v<A, Float16>  ? DType::kFloat16
                           : std::is_same_v<A, BFloat16> ? DType::kBFloat16
                                                         : DType::kInt64;

}  // namespace gnn::cpu::GNN_ISA
