// Sums of a few neighbouring elements: the last step of a dot product.
#pragma once

#include <algorithm>

#include "kernel/cpu/engine/rows/spread.h"
#include "kernel/cpu/simd/reducer.h"

namespace gnn::cpu::GNN_ISA {

// The most lanes that a dot product is left in, to be summed later with its neighbours'. It halves the widest vectors.
template <class A>
constexpr int kMostLanes = std::min(kLanes<A>, 8);

// The sums of each kGroup neighbours in kGroup vectors, of which vector(i) gives the one from element i.
template <class A, int kGroup, class Vector>
GNN_INLINE Vec<A> SumGroups(Vector vector, int64_t first = 0) {
  if constexpr (kGroup == 1) {
    return vector(first);
  } else {
    constexpr Vec<Int<A>> kEven = Iota<Int<A>>() * 2;
    const Vec<A> low = SumGroups<A, kGroup / 2>(vector, first);
    const Vec<A> high = SumGroups<A, kGroup / 2>(vector, first + kGroup / 2 * kLanes<A>);
    return Permute(low, high, kEven) + Permute(low, high, kEven + 1);
  }
}

// out[i] is the sum of group i of `values`, for a `group` that is a power of two up to kMostLanes. The two may be the
// same Buffer, with room for a vector's worth of groups more.
template <class A>
void SumGroups(const A *values, int64_t group, int64_t count, A *out) {
  Unroll<__builtin_ctz(kMostLanes<A>) + 1>([=](auto level) {
    constexpr int kGroup = 1 << level;
    if (group != kGroup) return;
    ForEachVector<A>(count, [=](int64_t i) GNN_LAMBDA {
      const A *const from = values + i * kGroup;
      Store(out + i, kGroup == kLanes<A> ? FoldEach<A, Reduce::kSum>(from).Result()
                                         : SumGroups<A, kGroup>([=](int64_t j) GNN_LAMBDA { return Load(from + j); }));
    });
  });
}

// SumGroups for a `group` of any length. `values`, `spare` and `out` are Buffers; `spare` has kMostLanes elements for
// each group, and it and `values` have room for a vector's worth of groups more.
template <class A>
void SumAnyGroups(const A *values, int64_t group, int64_t count, A *spare, A *out) {
  constexpr int kLeft = kMostLanes<A>;
  if (group <= kLeft && (group & (group - 1)) == 0) return SumGroups(values, group, count, out);
  const int64_t whole = group / kLanes<A> * kLanes<A>;
  const auto in_tail = Iota<Int<A>>() < static_cast<Int<A>>(group - whole);
  for (int64_t i = 0; i < count; ++i, values += group) {
    Vec<A> sum{};
    for (int64_t j = 0; j < whole; j += kLanes<A>) sum += Load(values + j);
    if (whole < group) sum += in_tail ? Load(values + whole) : Vec<A>{};
    if constexpr (kLeft < kLanes<A>) sum += Permute(sum, Iota<Int<A>>() ^ kLeft);
    std::memcpy(spare + i * kLeft, &sum, kLeft * sizeof(A));
  }
  SumGroups(spare, kLeft, count, out);
}

}  // namespace gnn::cpu::GNN_ISA
