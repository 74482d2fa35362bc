#include "tests/cpp/cpu/vector_map.h"

#include <algorithm>

#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/simd/convert.h"
#include "kernel/cpu/simd/math.h"

namespace gnn::cpu::GNN_ISA {

using test::VectorMap;

GNN_CPU_KERNEL(VectorMap, op) {
  WithStoredType<float>(op.src.dtype, [&](auto from) {
    WithStoredType<float>(op.out.dtype, [&](auto to) {
      const auto *const src = op.src.As<decltype(from)>();
      auto *const out = op.out.As<decltype(to)>();
      for (int64_t i = 0, count = op.src.Count(); i < count; i += kLanes<float>) {
        const Vec<float> x = LoadBefore(src + i, src + count);
        const Vec<float> y = op.function == VectorMap::kExp ? Exp(x) : op.function == VectorMap::kLog ? Log(x) : x;
        i + kLanes<float> <= count ? Store(out + i, y) : StoreFirst(out + i, y, count - i);
      }
    });
  });
}

}  // namespace gnn::cpu::GNN_ISA
