#include "kernel/common/ops/add_sample.h"

#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/simd/convert.h"

namespace gnn::cpu::GNN_ISA {
namespace {

template <class T>
void Add(const T *a, const T *b, T *out, int64_t count) {
  constexpr int kStep = kLanes<Acc<T>>;
  int64_t i = 0;
  for (; i + kStep <= count; i += kStep) Store(out + i, Load(a + i) + Load(b + i));
  if (i < count) StoreFirst(out + i, LoadBefore(a + i, a + count) + LoadBefore(b + i, b + count), count - i);
}

}  // namespace

GNN_CPU_KERNEL(AddSample, op) {
  WithType(op.out.dtype, [&](auto stored) {
    using T = decltype(stored);
    ParallelRanges(op.out.Count(), 3 * sizeof(T), [&](int64_t begin, int64_t end) {
      Add(op.src1.As<T>() + begin, op.src2.As<T>() + begin, op.out.As<T>() + begin, end - begin);
    });
  });
}

}  // namespace gnn::cpu::GNN_ISA
