// The one vector type. Everything that includes it is compiled once per instruction set, in namespace GNN_ISA.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(GNN_ISA_NEON)
#include <arm_neon.h>
#endif

#define GNN_INLINE inline __attribute__((always_inline))
#define GNN_LAMBDA __attribute__((always_inline))

namespace gnn::cpu::GNN_ISA {

#if defined(GNN_ISA_AVX512)
constexpr int kVectorBytes = 64;
#elif defined(GNN_ISA_AVX2)
constexpr int kVectorBytes = 32;
#else
constexpr int kVectorBytes = 16;
#endif
constexpr int kCacheLine = 64;

template <class T, int kCount>
struct VectorOf {
  typedef T Type __attribute__((vector_size(sizeof(T) * kCount)));
};

template <class T>
constexpr int kLanes = kVectorBytes / sizeof(T);
template <class T>
using Vec = typename VectorOf<T, kLanes<T>>::Type;
// The integer as wide as T. Comparing two Vec<T> gives a Vec<Int<T>>, with all bits of a lane set where it holds.
template <class T>
using Int = std::conditional_t<sizeof(T) == 4, int32_t, int64_t>;

template <class To, class From>
GNN_INLINE To BitCast(const From &from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof(to));
  return to;
}

template <class V>
GNN_INLINE V LoadAs(const void *from) {
  V value;
  std::memcpy(&value, from, sizeof(value));
  return value;
}

template <class V>
GNN_INLINE void StoreAs(void *to, const V &value) {
  std::memcpy(to, &value, sizeof(value));
}

// The first half of the lanes from memory, and zeros.
template <class T>
GNN_INLINE Vec<T> LoadHalf(const T *from) {
#if defined(GNN_ISA_AVX512)
  return BitCast<Vec<T>>(_mm512_maskz_broadcast_f32x8(0xff, LoadAs<__m256>(from)));
#else
  Vec<T> value{};
  std::memcpy(&value, from, kVectorBytes / 2);
  return value;
#endif
}

// The first `count` lanes of the vector at `low`, and the rest of that at `high`. No other lane is read.
GNN_INLINE Vec<float> LoadSplit(const float *low, const float *high, int64_t count) {
#if defined(GNN_ISA_AVX512)
  const auto is_low = static_cast<__mmask16>((1 << count) - 1);
  return _mm512_mask_loadu_ps(_mm512_maskz_loadu_ps(~is_low, high), is_low, low);
#else
  Vec<float> value{};
  for (int i = 0; i < kLanes<float>; ++i) value[i] = (i < count ? low : high)[i];
  return value;
#endif
}

// body(0) ... body(kCount - 1), each argument a compile-time constant.
template <class Body, int... kIndices>
GNN_INLINE void Unroll(Body &&body, std::integer_sequence<int, kIndices...>) {
  (body(std::integral_constant<int, kIndices>{}), ...);
}
template <int kCount, class Body>
GNN_INLINE void Unroll(Body &&body) {
  Unroll(body, std::make_integer_sequence<int, kCount>{});
}

// body(i, keys[i]) for each i below `count`, for a body that stores to an address made from its key. Several keys are
// read before any such store: where speculative store bypass is off, as on many virtual machines, a load waits for the
// address of every earlier store, and a plain loop would run one iteration at a time.
template <int kAtOnce = 8, class Key, class Body>
GNN_INLINE void ForEachKey(const Key *keys, int64_t count, Body body) {
  int64_t i = 0;
  for (; i + kAtOnce <= count; i += kAtOnce) {
    int64_t held[kAtOnce];
    Unroll<kAtOnce>([&](auto j) GNN_LAMBDA { held[j] = keys[i + j]; });
    asm volatile("" : : : "memory");
    Unroll<kAtOnce>([&](auto j) GNN_LAMBDA { body(i + j, held[j]); });
  }
  for (; i < count; ++i) body(i, keys[i]);
}

template <class T>
GNN_INLINE Vec<T> Splat(T value) {
  return value - Vec<T>{};  // adding would turn -0 into +0
}

template <class T, int... kIndices>
constexpr Vec<T> Iota(std::integer_sequence<int, kIndices...>) {
  return Vec<T>{kIndices...};
}
// 0, 1, 2, ...
template <class T>
constexpr Vec<T> Iota() {
  return Iota<T>(std::make_integer_sequence<int, kLanes<T>>{});
}

// Lane i of the result is lane from[i] of `value`.
template <class V, class Indices>
GNN_INLINE V Permute(V value, Indices from) {
#if defined(__clang__)
  V result{};
  for (size_t i = 0; i < sizeof(V) / sizeof(value[0]); ++i) result[i] = value[from[i]];
  return result;
#else
  return __builtin_shuffle(value, from);
#endif
}

// The same over the lanes of `low` followed by those of `high`.
template <class V, class Indices>
GNN_INLINE V Permute(V low, V high, Indices from) {
#if defined(__clang__)
  constexpr int kCount = sizeof(V) / sizeof(low[0]);
  return from < kCount ? Permute(low, from & (kCount - 1)) : Permute(high, from & (kCount - 1));
#else
  return __builtin_shuffle(low, high, from);
#endif
}

template <class Mask>
GNN_INLINE bool Any(Mask mask) {
#if defined(GNN_ISA_AVX512)
  return _mm512_test_epi32_mask(BitCast<__m512i>(mask), BitCast<__m512i>(mask)) != 0;
#elif defined(GNN_ISA_AVX2)
  return _mm256_movemask_epi8(BitCast<__m256i>(mask)) != 0;
#else
  const auto words = BitCast<Vec<uint64_t>>(mask);
  uint64_t any = 0;
  Unroll<kLanes<uint64_t>>([&](auto i) GNN_LAMBDA { any |= words[int{i}]; });
  return any != 0;
#endif
}

// a > b ? a : b. That is one x86 instruction, which GCC does not find from the expression.
template <class V>
GNN_INLINE V GreaterOr(V a, V b) {
#if defined(GNN_ISA_AVX512)
  if constexpr (std::is_same_v<V, Vec<float>>) return _mm512_maskz_max_ps(0xffff, a, b);
#elif defined(GNN_ISA_AVX2)
  if constexpr (std::is_same_v<V, Vec<float>>) return _mm256_max_ps(a, b);
#endif
#if defined(__x86_64__)
  if constexpr (std::is_same_v<V, VectorOf<float, 4>::Type>) return _mm_max_ps(a, b);
#endif
  return a > b ? a : b;
}

template <class V>
GNN_INLINE V LessOr(V a, V b) {
#if defined(GNN_ISA_AVX512)
  if constexpr (std::is_same_v<V, Vec<float>>) return _mm512_maskz_min_ps(0xffff, a, b);
#elif defined(GNN_ISA_AVX2)
  if constexpr (std::is_same_v<V, Vec<float>>) return _mm256_min_ps(a, b);
#endif
#if defined(__x86_64__)
  if constexpr (std::is_same_v<V, VectorOf<float, 4>::Type>) return _mm_min_ps(a, b);
#endif
  return a < b ? a : b;
}

// A store that neither reads the line first nor keeps it in the cache. `to` is aligned to the size of the value.
template <class V>
GNN_INLINE void StoreStreaming(void *to, V value) {
#if defined(GNN_ISA_AVX512)
  if constexpr (sizeof(V) == 64) return _mm512_stream_ps(static_cast<float *>(to), BitCast<__m512>(value));
#endif
#if defined(GNN_ISA_AVX512) || defined(GNN_ISA_AVX2)
  if constexpr (sizeof(V) == 32) return _mm256_stream_ps(static_cast<float *>(to), BitCast<__m256>(value));
#endif
#if defined(__x86_64__)
  if constexpr (sizeof(V) == 16) return _mm_stream_ps(static_cast<float *>(to), BitCast<__m128>(value));
#endif
  StoreAs(to, value);
}

}  // namespace gnn::cpu::GNN_ISA
