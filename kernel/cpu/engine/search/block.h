// Sixteen values at a time, whatever the width of a vector, so that every instruction set searches the same tree.
#pragma once

#include <array>

#include "kernel/cpu/simd/vec.h"

namespace gnn::cpu::GNN_ISA {

constexpr int kBlock = 16;
// A bit for each value of a block.
using Mask = uint32_t;
constexpr Mask kWholeBlock = (1 << kBlock) - 1;

constexpr int64_t BlocksOf(int64_t count) { return (count + kBlock - 1) / kBlock; }
GNN_INLINE Mask FirstOf(int64_t count) { return count >= kBlock ? kWholeBlock : (1 << count) - 1; }

GNN_INLINE int CountOf(Mask mask) {
#if defined(__POPCNT__) || !defined(__x86_64__)
  return __builtin_popcount(mask);
#else
  mask -= mask >> 1 & 0x5555;
  mask = (mask & 0x3333) + (mask >> 2 & 0x3333);
  mask = (mask + (mask >> 4)) & 0x0f0f;
  return (mask + (mask >> 8)) & 0x1f;
#endif
}

// a < b, or a <= b. A NaN compares false.
template <bool kOrEqual, class T>
GNN_INLINE Mask CompareLanes(Vec<T> a, Vec<T> b) {
#if defined(__AVX512F__)
  constexpr int kFloats = kOrEqual ? _CMP_LE_OQ : _CMP_LT_OQ, kInts = kOrEqual ? _MM_CMPINT_LE : _MM_CMPINT_LT;
  if constexpr (std::is_same_v<T, float>) return _mm512_cmp_ps_mask(a, b, kFloats);
  if constexpr (std::is_same_v<T, double>) return _mm512_cmp_pd_mask(a, b, kFloats);
  if constexpr (std::is_same_v<T, int32_t>)
    return _mm512_cmp_epi32_mask(BitCast<__m512i>(a), BitCast<__m512i>(b), kInts);
#endif
  const auto holds = kOrEqual ? a <= b : a < b;
#if defined(GNN_ISA_AVX2)
  return sizeof(T) == 4 ? _mm256_movemask_ps(BitCast<__m256>(holds)) : _mm256_movemask_pd(BitCast<__m256d>(holds));
#elif defined(__x86_64__) && defined(GNN_ISA_BASELINE)
  return sizeof(T) == 4 ? _mm_movemask_ps(BitCast<__m128>(holds)) : _mm_movemask_pd(BitCast<__m128d>(holds));
#else
  const auto bits = holds & (Splat<Int<T>>(1) << Iota<Int<T>>());
  Mask mask = 0;
  Unroll<kLanes<T>>([&](auto i) GNN_LAMBDA { mask |= bits[int{i}]; });
  return mask;
#endif
}

#if defined(GNN_ISA_AVX2)
// For each mask, the 32-bit words of its lanes, a byte each.
template <int kCount>
inline constexpr auto kPackings = [] {
  std::array<uint64_t, 1 << kCount> packings{};
  for (int mask = 0; mask < 1 << kCount; ++mask) {
    for (int word = 7; word >= 0; --word) {
      if (mask >> word * kCount / 8 & 1) packings[mask] = packings[mask] << 8 | word;
    }
  }
  return packings;
}();
#endif

// Stores the lanes of `mask` one after another. It may overwrite a whole vector.
template <class T>
GNN_INLINE void PackLanes(T *to, Vec<T> values, Mask mask) {
#if defined(__AVX512F__)
  const auto words = BitCast<__m512i>(values);
  StoreAs(to, sizeof(T) == 4 ? _mm512_mask_compress_epi32(words, mask, words)
                             : _mm512_mask_compress_epi64(words, mask, words));
#elif defined(GNN_ISA_AVX2)
  const __m256i from = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(kPackings<kLanes<T>>[mask]));
  StoreAs(to, _mm256_permutevar8x32_epi32(BitCast<__m256i>(values), from));
#else
  Unroll<kLanes<T>>([&](auto i) GNN_LAMBDA {
    *to = values[int{i}];
    to += mask >> i & 1;
  });
#endif
}

template <class T>
struct Block {
  static constexpr int kParts = kBlock / kLanes<T>;
  Vec<T> part[kParts];

  // The block whose vector i is make(i).
  template <class Make>
  GNN_INLINE static Block Of(Make make) {
    Block block;
    Unroll<kParts>([&](auto i) GNN_LAMBDA { block.part[i] = make(i); });
    return block;
  }
  GNN_INLINE static Block Load(const T *from) {
    return Of([&](int i) GNN_LAMBDA { return LoadAs<Vec<T>>(from + i * kLanes<T>); });
  }
  GNN_INLINE static Block All(T value) {
    return Of([&](int) GNN_LAMBDA { return Splat(value); });
  }
  GNN_INLINE void Store(T *to) const {
    Unroll<kParts>([&](auto i) GNN_LAMBDA { StoreAs(to + i * kLanes<T>, part[i]); });
  }

  GNN_INLINE Mask Below(T bound) const { return Compare<false>(*this, All(bound)); }
  GNN_INLINE Mask AtMost(T bound) const { return Compare<true>(*this, All(bound)); }
  GNN_INLINE Mask Above(T bound) const { return Compare<false>(All(bound), *this); }
  template <bool kOrEqual>
  GNN_INLINE static Mask Compare(const Block &a, const Block &b) {
    Mask mask = 0;
    Unroll<kParts>([&](auto i)
                       GNN_LAMBDA { mask |= CompareLanes<kOrEqual, T>(a.part[i], b.part[i]) << i * kLanes<T>; });
    return mask;
  }

  // Stores the values of `mask` one after another. It may overwrite a whole block.
  GNN_INLINE void Pack(T *to, Mask mask) const {
    Unroll<kParts>([&](auto i) GNN_LAMBDA {
      const Mask own = mask >> i * kLanes<T> & ((1 << kLanes<T>)-1);
      PackLanes<T>(to, part[i], own);
      to += CountOf(own);
    });
  }

  // Value by value. They pass over a NaN in `other`.
  GNN_INLINE Block Min(const Block &other) const {
    return Of([&](int i) GNN_LAMBDA { return LessOr(other.part[i], part[i]); });
  }
  GNN_INLINE Block Max(const Block &other) const {
    return Of([&](int i) GNN_LAMBDA { return GreaterOr(other.part[i], part[i]); });
  }

  // Of a block with no NaN.
  GNN_INLINE T Least() const {
    return Fold([](Vec<T> a, Vec<T> b) GNN_LAMBDA { return LessOr(a, b); });
  }
  GNN_INLINE T Greatest() const {
    return Fold([](Vec<T> a, Vec<T> b) GNN_LAMBDA { return GreaterOr(a, b); });
  }

 private:
  template <class Merge>
  GNN_INLINE T Fold(Merge merge) const {
    Vec<T> all = part[0];
    Unroll<kParts - 1>([&](auto i) GNN_LAMBDA { all = merge(all, part[i + 1]); });
    Unroll<__builtin_ctz(kLanes<T>)>([&](auto i)
                                         GNN_LAMBDA { all = merge(all, Permute(all, Iota<Int<T>>() ^ 1 << i)); });
    return all[0];
  }
};

}  // namespace gnn::cpu::GNN_ISA
