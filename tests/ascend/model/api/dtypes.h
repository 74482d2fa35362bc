// Which types each vector call takes on the chip being compiled for, from the table on each call's page under the
// vendor's docs/zh/api/SIMD-API/基础API/Memory矢量计算. Div and the sum of repeats are held to floats on both.
#pragma once

#include "api/types.h"

namespace model {

template <class T, class... Types>
constexpr bool kIsOneOf = (std::is_same_v<T, Types> || ...);

template <class T>
constexpr bool Takes(Op op) {
  constexpr bool kNew = __NPU_ARCH__ == 3510;
  constexpr bool kFloat = kIsOneOf<T, half, float>;
  constexpr bool kBFloat = kIsOneOf<T, bfloat16_t>;
  constexpr bool kSigned = kIsOneOf<T, int16_t, int32_t>;
  constexpr bool kUnsigned = kIsOneOf<T, uint16_t, uint32_t>;
  constexpr bool kNarrow = kIsOneOf<T, int8_t, uint8_t>;
  constexpr bool kWide = kIsOneOf<T, int64_t, uint64_t>;
  switch (op) {
    case Op::kAdd:
    case Op::kSub:
    case Op::kMax:
    case Op::kMin:
      return kFloat || kSigned || (kNew && (kBFloat || kUnsigned || kNarrow || kWide));
    case Op::kMul:
      return kFloat || kSigned || (kNew && (kBFloat || kUnsigned || kWide));
    case Op::kAdds:
    case Op::kMaxs:
    case Op::kMins:
      return kFloat || kSigned || (kNew && (kBFloat || kNarrow || kWide));
    case Op::kMuls:
      return kFloat || kSigned || (kNew && (kBFloat || kWide));
    case Op::kDiv:
    case Op::kSumRepeats:
    case Op::kExp:
    case Op::kLn:
    case Op::kSqrt:
      return kFloat;
    case Op::kShiftLeft:
    case Op::kShiftRight:
      return kSigned || kUnsigned || (kNew && (kNarrow || kWide));
    case Op::kCompare:
      return kFloat || kIsOneOf<T, int32_t> || (kNew && (kBFloat || kSigned || kUnsigned || kNarrow || kWide));
    case Op::kSelect:
      return kFloat || (kNew && (kBFloat || kSigned || kUnsigned || kNarrow || kWide));
    case Op::kDuplicate:
    case Op::kGather:
      return kFloat || kBFloat || kSigned || kUnsigned || (kNew && (kNarrow || kWide));
    // The chips take more types in these than the model computes.
    case Op::kSumBlocks:
    case Op::kSort32:
    case Op::kMrgSort:
      return kIsOneOf<T, float>;
    case Op::kBrcb:
    case Op::kGatherMask:
      return kIsOneOf<T, float, int32_t, uint32_t>;
    case Op::kCount:
      break;
    case Op::kCast:
      return true;  // The pair of types and the rounding mode are checked when it runs.
  }
  return false;
}

}  // namespace model
