// Conversions between the dtypes of arrays and the types that kernels compute in. The chips cast only between certain
// pairs, so some conversions pass through the two scratch tiles `a` and `b`.
#pragma once

#include "kernel/ascend/device/vector.h"

namespace gnn::ascend {

using Bytes = LocalTensor<uint8_t>;

constexpr AscendC::RoundMode kExact = AscendC::RoundMode::CAST_NONE;
constexpr AscendC::RoundMode kNearest = AscendC::RoundMode::CAST_RINT;

GNN_INLINE void Widen(const LocalTensor<float> &to, const Bytes &from, DType dtype, int32_t count, const Bytes &,
                      const Bytes &) {
  if (dtype == DType::kFloat16) return vec::Cast(to, As<half>(from), kExact, count);
  if (dtype == DType::kBFloat16) return vec::Cast(to, As<bfloat16_t>(from), kExact, count);
  Copy(to, As<float>(from), count);
}

// int64 values must fit.
GNN_INLINE void Widen(const LocalTensor<int32_t> &to, const Bytes &from, DType dtype, int32_t count, const Bytes &a,
                      const Bytes &) {
  if (dtype == DType::kInt32) return Copy(to, As<int32_t>(from), count);
  if (dtype == DType::kInt64) return vec::Cast(to, As<int64_t>(from), kExact, count);
  if (dtype == DType::kInt16) {
    vec::Cast(As<float>(a), As<int16_t>(from), kExact, count);
    return vec::Cast(to, As<float>(a), kNearest, count);
  }
  if (dtype == DType::kInt8) {
    vec::Cast(As<half>(a), As<int8_t>(from), kExact, count);
  } else {
    vec::Cast(As<half>(a), from, kExact, count);
  }
  vec::Cast(to, As<half>(a), kNearest, count);
}

GNN_INLINE void Widen(const LocalTensor<int64_t> &to, const Bytes &from, DType dtype, int32_t count, const Bytes &a,
                      const Bytes &b) {
  if (dtype == DType::kInt64) return Copy(to, As<int64_t>(from), count);
  Widen(As<int32_t>(b), from, dtype, count, a, b);
  vec::Cast(to, As<int32_t>(b), kExact, count);
}

GNN_INLINE void Narrow(const Bytes &to, const LocalTensor<float> &from, DType dtype, int32_t count, const Bytes &,
                       const Bytes &) {
  if (dtype == DType::kFloat16) return vec::Cast(As<half>(to), from, kNearest, count);
  if (dtype == DType::kBFloat16) return vec::Cast(As<bfloat16_t>(to), from, kNearest, count);
  Copy(As<float>(to), from, count);
}

// Wraps. Casts saturate, so the high bits are shifted out first.
GNN_INLINE void Narrow(const Bytes &to, const LocalTensor<int32_t> &from, DType dtype, int32_t count, const Bytes &a,
                       const Bytes &b) {
  if (dtype == DType::kInt32) return Copy(As<int32_t>(to), from, count);
  if (dtype == DType::kInt64) return vec::Cast(As<int64_t>(to), from, kExact, count);
  const uint32_t high_bits = dtype == DType::kInt16 ? 16 : 24;
  vec::ShiftLeft(As<uint32_t>(a), As<uint32_t>(from), high_bits, count);
  if (dtype == DType::kUInt8) {
    vec::ShiftRight(As<uint32_t>(a), As<uint32_t>(a), high_bits, count);
  } else {
    vec::ShiftRight(As<int32_t>(a), As<int32_t>(a), static_cast<int32_t>(high_bits), count);
  }
  if (dtype == DType::kInt16) return vec::Cast(As<int16_t>(to), As<int32_t>(a), kExact, count);
  vec::Cast(As<float>(b), As<int32_t>(a), kNearest, count);
  vec::Cast(As<half>(a), As<float>(b), kNearest, count);
  if (dtype == DType::kInt8) return vec::Cast(As<int8_t>(to), As<half>(a), kNearest, count);
  vec::Cast(to, As<half>(a), kNearest, count);
}

// For a narrower dtype, the values must fit int32.
GNN_INLINE void Narrow(const Bytes &to, const LocalTensor<int64_t> &from, DType dtype, int32_t count, const Bytes &a,
                       const Bytes &b) {
  if (dtype == DType::kInt64) return Copy(As<int64_t>(to), from, count);
  vec::Cast(As<int32_t>(b), from, kExact, count);
  Narrow(to, As<int32_t>(b), dtype, count, a, b);
}

}  // namespace gnn::ascend
