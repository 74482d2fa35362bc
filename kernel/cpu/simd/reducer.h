// The one reducer type: a vector of running results.
#pragma once

#include <limits>

#include "kernel/common/enums.h"
#include "kernel/cpu/simd/math.h"

namespace gnn::cpu::GNN_ISA {

// The value that changes nothing when it is folded in.
template <class A>
constexpr A Identity(Reduce reduce) {
  using Limits = std::numeric_limits<A>;
  if (reduce == Reduce::kMin) return Limits::has_infinity ? Limits::infinity() : Limits::max();
  if (reduce == Reduce::kMax) return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  return reduce == Reduce::kMul ? A{1} : -A{0};
}

// Whether `later` replaces `earlier` as the extremum: the first of equals wins, and so does the first NaN.
// For scalars and vectors.
template <Reduce kReduce, class V>
GNN_INLINE auto Beats(V later, V earlier) {
  const auto holds = kReduce == Reduce::kMax ? later <= earlier : later >= earlier;
  return (holds == 0) & (earlier == earlier);
}

// kReduce is sum, mul, min or max. With kArg it also keeps the position of each extremum.
template <class A, Reduce kReduce, bool kArg, int kCount = kLanes<A>>
struct Reducer {
  using Values = typename VectorOf<A, kCount>::Type;
  using Positions = typename VectorOf<Int<A>, kCount>::Type;

  Values value;
  Positions arg;

  GNN_INLINE void Add(Values next, Positions at) {
    if constexpr (kReduce == Reduce::kSum) {
      value += next;
    } else if constexpr (kReduce == Reduce::kMul) {
      value *= next;
    } else if constexpr (kArg) {
      const Positions wins = Beats<kReduce>(next, value);
      value = wins ? next : value;
      arg = wins ? at : arg;
    } else {
      // A NaN in `value` stays, and one in `next` sets every bit, which is a NaN.
      const Values better = kReduce == Reduce::kMax ? GreaterOr(next, value) : LessOr(next, value);
      value = BitCast<Values>(BitCast<Positions>(better) | (next != next));
    }
  }

  // Folds in the lanes kDistance away, whose positions may be earlier or later.
  template <int kDistance>
  GNN_INLINE void FoldLanes() {
    const Positions other = Iota<Int<A>>() ^ kDistance;
    const Values next = Permute(value, other);
    if constexpr (kArg) {
      const Positions at = Permute(arg, other);
      const Positions wins = at < arg ? ~Beats<kReduce>(value, next) : Beats<kReduce>(next, value);
      value = wins ? next : value;
      arg = wins ? at : arg;
    } else {
      Add(next, arg);
    }
  }

  // One NaN for all, so that the bits are the same with and without kArg.
  GNN_INLINE Values Result() const {
    if constexpr (IsExtremum(kReduce) && std::is_floating_point_v<A>) return value == value ? value : Splat(kNaN<A>);
    return value;
  }
};

// Calls body(std::integral_constant<Reduce, ...>{}). A mean is a sum until it is divided.
template <class Body>
void WithReduce(Reduce reduce, Body &&body) {
  if (reduce == Reduce::kMin) return body(std::integral_constant<Reduce, Reduce::kMin>{});
  if (reduce == Reduce::kMax) return body(std::integral_constant<Reduce, Reduce::kMax>{});
  if (reduce == Reduce::kMul) return body(std::integral_constant<Reduce, Reduce::kMul>{});
  body(std::integral_constant<Reduce, Reduce::kSum>{});
}

// The same with a second argument, a std::bool_constant that is true for a min or max `with_arg`.
template <class Body>
void WithReduce(Reduce reduce, bool with_arg, Body &&body) {
  WithReduce(reduce, [&](auto kind) {
    if constexpr (IsExtremum(decltype(kind)::value)) {
      if (with_arg) return body(kind, std::true_type{});
    }
    body(kind, std::false_type{});
  });
}

}  // namespace gnn::cpu::GNN_ISA
