// A forced include that runs the AVX-512 build on AVX2. The compiler splits the 64-byte generic vectors, and these
// stand in for the intrinsics. It tests the code for 16 lanes, not the instructions that a compiler picks for it.
#pragma once

#include <immintrin.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

#if defined(GNN_ISA_AVX512)
namespace avx512_emulation {

template <class Lanes>
Lanes ZeroMasked(__mmask16 mask, Lanes lanes) {
  for (int i = 0; i < 16; ++i) lanes[i] = mask >> i & 1 ? lanes[i] : 0;
  return lanes;
}

inline __m512i ZeroExtend(__mmask16 mask, __m256i halves) {
  return (__m512i)ZeroMasked(mask, __builtin_convertvector((__v16hu)halves, __v16si));
}

inline __m512 FromHalves(__mmask16 mask, __m256i halves) {
  __m512 floats{};
  for (int i = 0; i < 16; ++i) floats[i] = _cvtsh_ss(((__v16hu)halves)[i]);
  return ZeroMasked(mask, floats);
}

template <int kRounding>
__m256i ToHalves(__mmask16 mask, __m512 floats) {
  __v16hu halves{};
  for (int i = 0; i < 16; ++i) halves[i] = _cvtss_sh(floats[i], kRounding);
  return (__m256i)ZeroMasked(mask, halves);
}

inline __m512 Greater(__mmask16 mask, __m512 a, __m512 b) { return ZeroMasked(mask, a > b ? a : b); }
inline __m512 Less(__mmask16 mask, __m512 a, __m512 b) { return ZeroMasked(mask, a < b ? a : b); }

inline __m512i Extend(__m256i half) {
  __m512i whole{};
  std::memcpy(&whole, &half, sizeof(half));
  return whole;
}

inline __m512i PermuteWords(__mmask32 mask, __m512i from, __m512i words) {
  __v32hu result{};
  for (int i = 0; i < 32; ++i) result[i] = mask >> i & 1 ? ((__v32hu)words)[((__v32hu)from)[i] % 32] : 0;
  return (__m512i)result;
}

inline __mmask16 Test(__m512i a, __m512i b) {
  __mmask16 mask = 0;
  for (int i = 0; i < 16; ++i) mask |= (((__v16si)(a & b))[i] != 0) << i;
  return mask;
}

// The instruction faults on any other address.
inline void Stream(float *to, __m512 value) {
  if (reinterpret_cast<uintptr_t>(to) % 64 != 0) std::abort();
  std::memcpy(to, &value, sizeof(value));
}

}  // namespace avx512_emulation

// Without optimisation, GCC defines this one as a macro.
#undef _mm512_maskz_cvtps_ph
#define _mm512_maskz_cvtps_ph(mask, floats, rounding) avx512_emulation::ToHalves<rounding>(mask, floats)
#define _mm512_maskz_cvtepu16_epi32 avx512_emulation::ZeroExtend
#define _mm512_maskz_cvtph_ps avx512_emulation::FromHalves
#define _mm512_maskz_max_ps avx512_emulation::Greater
#define _mm512_maskz_min_ps avx512_emulation::Less
#define _mm512_castsi256_si512 avx512_emulation::Extend
#define _mm512_maskz_permutexvar_epi16 avx512_emulation::PermuteWords
#define _mm512_test_epi32_mask avx512_emulation::Test
#define _mm512_stream_ps avx512_emulation::Stream
#else
// For kernel/cpu/runtime/isa.cc.
#define __builtin_cpu_supports(feature) __builtin_cpu_supports("avx2")
#endif
