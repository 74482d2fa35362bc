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

#include "kernel/cpu/runtime/processor.h"
#include "kernel/cpu/simd/unroll.h"

namespace gnn::cpu::GNN_ISA {

#if defined(GNN_ISA_AVX512)
constexpr Isa kIsa = Isa::kAvx512;
#elif defined(GNN_ISA_AVX2)
constexpr Isa kIsa = Isa::kAvx2;
#elif defined(GNN_ISA_NEON)
constexpr Isa kIsa = Isa::kNeon;
#else
constexpr Isa kIsa = Isa::kBaseline;
#endif
constexpr int kVectorBytes = VectorBytes(kIsa);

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
