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

// A sum or a product starts from what an empty run gives, which saves choosing at the end.
template <class A, Reduce kReduce>
GNN_INLINE Vec<A> StartOf(Vec<A> empty) {
  return IsExtremum(kReduce) ? Splat(Identity<A>(kReduce)) : empty;
}

// Whether `later` replaces `earlier` as the extremum: the first of equals wins, and so does the first NaN.
// For scalars and vectors.
template <Reduce kReduce, class V>
GNN_INLINE auto Beats(V later, V earlier) {
  const auto holds = kReduce == Reduce::kMax ? later <= earlier : later >= earlier;
  return (holds == 0) & (earlier == earlier);
}

// One NaN for all, so that a result's bits depend neither on its loop nor on which of two NaNs was the first operand.
template <class A>
GNN_INLINE Vec<A> OneNaN(Vec<A> value) {
  if constexpr (std::is_floating_point_v<A>) return value == value ? value : Splat(kNaN<A>);
  return value;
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
    } else {
      // A NaN in `value` stays, and one in `next` sets every bit, which is a NaN. So only a winner changes the bits.
      const auto before = BitCast<Positions>(value);
      const auto better = BitCast<Positions>(kReduce == Reduce::kMax ? GreaterOr(next, value) : LessOr(next, value));
      const Positions after = sizeof(Values) == 64 ? (next == next ? better : ~Positions{}) : better | (next != next);
      value = BitCast<Values>(after);
      if constexpr (kArg) arg = after == before ? arg : at;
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

  GNN_INLINE Values Result() const { return OneNaN<A>(value); }
};

// Reverses the order of values, or leaves it, so that one loop for a max serves a min too. It undoes itself.
template <class A, Reduce kReduce>
class Mirror {
 public:
  explicit Mirror(Reduce reduce) : bits_(Splat(reduce == Reduce::kMin ? kReversing : Int<A>{0})) {}

  GNN_INLINE Vec<A> operator()(Vec<A> value) const {
    if constexpr (kReduce == Reduce::kMax) return BitCast<Vec<A>>(BitCast<Vec<Int<A>>>(value) ^ bits_);
    return value;
  }

 private:
  static constexpr Int<A> kReversing = std::is_integral_v<A> ? -1 : std::numeric_limits<Int<A>>::min();
  Vec<Int<A>> bits_;
};

// Each vector is rows of kColumns. Row i of the result is the reduction of vector i's rows, in no particular order.
// Each level of the recursion folds two vectors at once.
template <class A, Reduce kReduce, int kColumns = 1, int kCount = kLanes<A> / kColumns>
GNN_INLINE Reducer<A, kReduce, false> FoldEach(const A *vectors) {
  if constexpr (kCount == 1) {
    return Reducer<A, kReduce, false>{LoadAs<Vec<A>>(vectors), {}};
  } else {
    constexpr int kHalf = kCount / 2, kDistance = kHalf * kColumns;
    const Vec<A> first = FoldEach<A, kReduce, kColumns, kHalf>(vectors).value;
    const Vec<A> second = FoldEach<A, kReduce, kColumns, kHalf>(vectors + kHalf * kLanes<A>).value;
    constexpr Vec<Int<A>> kLane = Iota<Int<A>>();
    const auto is_second = (kLane & kDistance) != 0;
    Reducer<A, kReduce, false> folded{is_second ? second : first, {}};
    folded.Add(Permute(is_second ? first : second, kLane ^ kDistance), Vec<Int<A>>{});
    return folded;
  }
}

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
