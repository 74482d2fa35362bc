// The product of one tile. Each result is a sum in the order of the depth, from +0 or from what was there, whichever
// loop computes it. Those that skip zeros can differ from the other only in the sign of a zero.
#pragma once

#include "kernel/cpu/engine/dense/factors.h"
#include "kernel/cpu/engine/rows/epilogue.h"

namespace gnn::cpu::GNN_ISA {

// Rows of whole vectors, `pitch` elements apart.
template <class A>
struct Sums {
  A *data;
  int64_t pitch;
  // Whether the product is added to what they hold.
  bool is_begun = false;
  // If there is a bias, which is as long as a row, it comes last, and then the ReLU.
  const A *bias = nullptr;
  bool relu = false;

  template <int kVectors>
  GNN_INLINE void Write(int64_t row, int64_t column, Vec<A> (&values)[kVectors]) const {
    if (bias) Unroll<kVectors>([&](auto j) GNN_LAMBDA { values[j] += Load(bias + column + j * kLanes<A>); });
    if (relu) Unroll<kVectors>([&](auto j) GNN_LAMBDA { values[j] = Rectified(values[j]); });
    Unroll<kVectors>([&](auto j) GNN_LAMBDA { Store(data + row * pitch + column + j * kLanes<A>, values[j]); });
  }
};

// Memory that will be wanted next, which a product prefetches as it goes.
struct Ahead {
  const void *start;
  int64_t bytes;
};

template <class A>
void Multiply(const Left<A> &left, const Right<A> &right, const Sums<A> &sums, Ahead one, Ahead other);

// Multiply, if the rows of `left` are consecutive and so full of zeros that leaving those out is quicker. Says whether
// it did. `places` has room for a row.
bool MultiplyNonZeros(const Left<float> &left, const Right<float> &right, const Sums<float> &sums, int32_t *places);
// The same for a `left` of consecutive columns, and sums that are begun and have no bias.
bool AddNonZeros(const Left<float> &left, const Right<float> &right, const Sums<float> &sums, int32_t *places);

}  // namespace gnn::cpu::GNN_ISA
