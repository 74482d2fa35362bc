// Loops that the compiler would not unroll by itself. They hold no vectors, so code that is compiled once may use them.
#pragma once

#include <cstdint>
#include <utility>

#define GNN_INLINE inline __attribute__((always_inline))
#define GNN_LAMBDA __attribute__((always_inline))

namespace gnn::cpu {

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

}  // namespace gnn::cpu
