// The products that skip the zeros of their left factor.
#include "kernel/cpu/engine/dense/tile.h"
#include "kernel/cpu/engine/rows/prefetch.h"

namespace gnn::cpu::GNN_ISA {
namespace {

constexpr int kWidth = kLanes<float>, kGroup = std::min(kWidth, 8);
using Places = VectorOf<int32_t, kGroup>::Type;

// For each value of kGroup bits, where the set ones are and how many.
constexpr auto kSetBits = [] {
  struct {
    alignas(Places) int32_t places[1 << kGroup][kGroup];
    uint8_t counts[1 << kGroup];
  } table{};
  for (int bits = 0; bits < 1 << kGroup; ++bits) {
    for (int bit = 0; bit < kGroup; ++bit) {
      if (bits >> bit & 1) table.places[bits][table.counts[bits]++] = bit;
    }
  }
  return table;
}();

// Bit i says that values[i] is not zero, as a NaN is not.
GNN_INLINE unsigned NonZeroBits(const float *values) {
#if defined(GNN_ISA_AVX512)
  return _mm512_test_epi32_mask(LoadAs<__m512i>(values), BitCast<__m512i>(Splat<int32_t>(0x7fffffff)));
#elif defined(GNN_ISA_AVX2)
  return _mm256_movemask_ps(BitCast<__m256>(Load(values) != 0));
#elif defined(__x86_64__)
  return _mm_movemask_ps(BitCast<__m128>(Load(values) != 0));
#else
  const auto bits = (Load(values) != 0) & (Splat<int32_t>(1) << Iota<int32_t>());
  unsigned sum = 0;
  Unroll<kWidth>([&](auto i) GNN_LAMBDA { sum += bits[int{i}]; });
  return sum;
#endif
}

// Lists the places of a row that hold no zero, with no branch on a value, and counts them. Reads whole vectors.
int64_t FindNonZeros(const float *row, int64_t length, int32_t *places) {
  int32_t *next = places;
  Places first{};
  const auto list = [&](unsigned bits) GNN_LAMBDA {
    Unroll<kWidth / kGroup>([&](auto i) GNN_LAMBDA {
      const unsigned group = bits >> i * kGroup & ((1 << kGroup) - 1);
      StoreAs(next, first + LoadAs<Places>(kSetBits.places[group]));
      next += kSetBits.counts[group], first += kGroup;
    });
  };
  constexpr int kLine = kCacheLine / sizeof(float);
  int64_t i = 0;
  for (; i + kLine <= length; i += kLine) {
    PrefetchStream(row + i);
    Unroll<kLine / kWidth>([&](auto j) GNN_LAMBDA { list(NonZeroBits(row + i + j * kWidth)); });
  }
  PrefetchStream(row + i);
  for (; i < length; i += kWidth) list(NonZeroBits(row + i) & ((1u << std::min<int64_t>(length - i, kWidth)) - 1));
  return next - places;
}

// Judged by a few of the `count` rows.
bool IsSparse(const float *rows, int64_t count, int64_t length, int64_t step, const Right<float> &right,
              int32_t *places) {
  const int64_t most = kZeroSamples * MostNonZeros(length, right.vectors, kWidth);
  if (!right.is_finite || most <= 0) return false;
  int64_t found = 0;
  for (int64_t i = 0; i < kZeroSamples && found < most; ++i)
    found += FindNonZeros(rows + i * count / kZeroSamples * step, length, places);
  return found < most;
}

// body(first, count) for runs of the vectors, each as long as fits the registers.
template <class Body>
GNN_INLINE void ForEachRun(int64_t vectors, Body body) {
  int64_t first = 0;
  Unroll<4>([&](auto i) GNN_LAMBDA {
    constexpr int kCount = 8 >> i;
    for (; first + kCount <= vectors; first += kCount) body(first, std::integral_constant<int, kCount>{});
  });
}

}  // namespace

bool MultiplyNonZeros(const Left<float> &left, const Right<float> &right, const Sums<float> &sums, int32_t *places) {
  if (!IsSparse(left.data, left.rows, left.depth, left.row_step, right, places)) return false;
  for (int64_t i = 0; i < left.rows; ++i) {
    const float *const row = left.data + i * left.row_step;
    const int64_t found = FindNonZeros(row, left.depth, places);
    ForEachRun(right.vectors, [&](int64_t first, auto count) GNN_LAMBDA {
      Right<float> run = right;
      run.data = right.Column(first);
      Vec<float> held[count] = {};
      for (int64_t n = 0; n < found; ++n) {
        const int64_t k = places[n];
        const Vec<float> scale = Splat(row[k]);
        Unroll<count>([&](auto j) GNN_LAMBDA { held[j] += scale * Load(run.Column(j) + k * run.depth_step); });
      }
      sums.Write(i, first * kWidth, held);
    });
  }
  return true;
}

bool AddNonZeros(const Left<float> &left, const Right<float> &right, const Sums<float> &sums, int32_t *places) {
  if (!IsSparse(left.data, left.depth, left.rows, left.depth_step, right, places)) return false;
  for (int64_t k = 0; k < left.depth; ++k) {
    const float *const column = left.data + k * left.depth_step;
    const int64_t found = FindNonZeros(column, left.rows, places), pitch = sums.pitch;
    ForEachRun(right.vectors, [&](int64_t first, auto count) GNN_LAMBDA {
      Vec<float> factors[count];
      Unroll<count>([&](auto j) GNN_LAMBDA { factors[j] = Load(right.Column(first + j) + k * right.depth_step); });
      float *const base = sums.data + first * kWidth;
      ForEachKey<4>(places, found, [&](int64_t, int64_t i) GNN_LAMBDA {
        const Vec<float> scale = Splat(column[i]);
        float *const to = base + i * pitch;
        Vec<float> held[count];
        Unroll<count>([&](auto j) GNN_LAMBDA { held[j] = Load(to + j * kWidth) + scale * factors[j]; });
        Unroll<count>([&](auto j) GNN_LAMBDA { Store(to + j * kWidth, held[j]); });
      });
    });
  }
  return true;
}

}  // namespace gnn::cpu::GNN_ISA
