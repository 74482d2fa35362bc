// AscendC's keywords and scalar types.
#pragma once

#include <cstdint>
#include <type_traits>

#include "runtime/calls.h"

// ../lint/prelude.h gives these a meaning.
#ifndef __aicore__
#define __aicore__
#define __global__
#define __simt_vf__
#endif
#define __vector__
#define __gm__
#define GM_ADDR uint8_t *

// With no conversions: bisheng refuses most scalar ones. Vector calls have Cast, and SIMT has functions for them.
struct half {
  uint16_t bits;
};
struct bfloat16_t {
  uint16_t bits;
};

namespace model {

template <class T>
constexpr Type kTypeOf = Type::kNone;
// clang-format off
template <> inline constexpr Type kTypeOf<half> = Type::kF16;
template <> inline constexpr Type kTypeOf<bfloat16_t> = Type::kBF16;
template <> inline constexpr Type kTypeOf<float> = Type::kF32;
template <> inline constexpr Type kTypeOf<int8_t> = Type::kI8;
template <> inline constexpr Type kTypeOf<uint8_t> = Type::kU8;
template <> inline constexpr Type kTypeOf<int16_t> = Type::kI16;
template <> inline constexpr Type kTypeOf<uint16_t> = Type::kU16;
template <> inline constexpr Type kTypeOf<int32_t> = Type::kI32;
template <> inline constexpr Type kTypeOf<uint32_t> = Type::kU32;
template <> inline constexpr Type kTypeOf<int64_t> = Type::kI64;
template <> inline constexpr Type kTypeOf<uint64_t> = Type::kU64;
// clang-format on

}  // namespace model
