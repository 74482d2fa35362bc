// Which types each vector call takes on the chip being compiled for: the table on each call's page (runtime/rules.cc).
#pragma once

#include "api/types.h"

namespace model {

template <class T, class... Types>
constexpr bool kIsOneOf = (std::is_same_v<T, Types> || ...);

// The 950 takes 8-bit and 64-bit types only in the forms with a count.
template <class T>
constexpr bool Takes(Op op, bool with_count) {
  constexpr bool kNew = __NPU_ARCH__ == 3510;
  constexpr bool kFloat = kIsOneOf<T, half, float>;
  constexpr bool kBFloat = kIsOneOf<T, bfloat16_t>;
  constexpr bool kSigned = kIsOneOf<T, int16_t, int32_t>;
  constexpr bool kUnsigned = kIsOneOf<T, uint16_t, uint32_t>;
  const bool narrow = with_count && kIsOneOf<T, int8_t, uint8_t>;
  const bool wide = with_count && kIsOneOf<T, int64_t, uint64_t>;
  switch (op) {
    case Op::kAdd:
    case Op::kSub:
    case Op::kMax:
    case Op::kMin:
      return kFloat || kSigned || (kNew && (kBFloat || kUnsigned || narrow || wide));
    case Op::kMul:
      return kFloat || kSigned || (kNew && (kBFloat || kUnsigned || wide));
    case Op::kAdds:
    case Op::kMaxs:
    case Op::kMins:
      return kFloat || kSigned || (kNew && (kBFloat || narrow || wide));
    case Op::kMuls:
      return kFloat || kSigned || (kNew && (kBFloat || wide));
    case Op::kDiv:
    case Op::kWholeReduceSum:
    case Op::kExp:
    case Op::kLn:
    case Op::kSqrt:
    case Op::kAbs:
      return kFloat;
    case Op::kAnd:
    case Op::kOr:
    case Op::kNot:
      return kIsOneOf<T, int16_t, uint16_t> || (kNew && (kSigned || kUnsigned || narrow || wide));
    case Op::kShiftLeft:
    case Op::kShiftRight:
      return kSigned || kUnsigned || (kNew && (narrow || wide));
    case Op::kCompare:
    case Op::kCompareScalar:
      return kFloat || kIsOneOf<T, int32_t> || (kNew && (kBFloat || kSigned || kUnsigned || narrow || wide));
    case Op::kSelect:
    case Op::kSelectScalar:
      return kFloat || (kNew && (kBFloat || kSigned || kUnsigned || narrow || wide));
    case Op::kDuplicate:
    case Op::kGather:
      return kFloat || kBFloat || kSigned || kUnsigned || (kNew && (narrow || wide));
    case Op::kCast:
      return true;  // The pair of types and the rounding mode are checked when it runs.
  }
  return false;
}

}  // namespace model
