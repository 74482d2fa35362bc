#include "kernel/common/ops/dropout.h"

#include <algorithm>

#include "kernel/common/drawing/random.h"
#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/simd/convert.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// The elements that share a stream. Each takes half of one of its numbers, the low half first.
constexpr int64_t kBlock = 256;

template <class T>
void Drop(const T *x, T *out, int64_t count, Random random, double p) {
  const auto first_kept = static_cast<uint32_t>(p * 0x1p32);
  const Acc<T> choices[2] = {0, static_cast<Acc<T>>(1 / (1 - p))};
  Acc<T> factors[kBlock];
  for (int64_t i = 0; i < kBlock; i += 2) {
    const uint64_t bits = random.Next();
    factors[i] = choices[static_cast<uint32_t>(bits) >= first_kept];
    factors[i + 1] = choices[bits >> 32 >= first_kept];
  }
  constexpr int kStep = kLanes<Acc<T>>;
  int64_t i = 0;
  for (; i + kStep <= count; i += kStep) Store(out + i, Load(x + i) * Load(factors + i));
  if (i < count) StoreFirst(out + i, LoadBefore(x + i, x + count) * Load(factors + i), count - i);
}

}  // namespace

GNN_CPU_KERNEL(Dropout, op) {
  const int64_t count = op.out.Count(), seed = Indices(op.seed)[0];
  WithFloatAccumulator(op.out.dtype, [&](auto zero) {
    WithStoredType<decltype(zero)>(op.out.dtype, [&](auto stored) {
      using T = decltype(stored);
      ParallelRanges((count + kBlock - 1) / kBlock, kBlock * (2 * sizeof(T) + 8), [&](int64_t begin, int64_t end) {
        for (int64_t at = begin * kBlock; at < end * kBlock; at += kBlock) {
          Drop(op.x.As<T>() + at, op.out.As<T>() + at, std::min(kBlock, count - at), Random(seed, at / kBlock), op.p);
        }
      });
    });
  });
}

}  // namespace gnn::cpu::GNN_ISA
