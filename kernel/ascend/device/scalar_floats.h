// Floats on the scalar unit, which computes in float32 only and cannot cast the 16-bit kinds.
#pragma once

#include "kernel/ascend/device/core.h"

namespace gnn::ascend {

// An array of floats, or none if value-initialised.
struct FloatArray {
  uint64_t address;
  DType dtype;
  int64_t count;
};

inline FloatArray FloatsOf(const Array &array) { return {AddressOf(array), array.dtype, array.Count()}; }

template <class To, class From>
GNN_INLINE To SameBits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof(to));
  return to;
}

GNN_INLINE uint32_t StoredBits(const FloatArray &array, int64_t at) {
  if (array.dtype == DType::kFloat32) return Global<uint32_t>(array.address).GetValue(at);
  return Global<uint16_t>(array.address).GetValue(at);
}

// Right for finite values only.
GNN_INLINE float ReadFinite(const FloatArray &array, int64_t at) {
  const uint32_t bits = StoredBits(array, at);
  if (array.dtype == DType::kFloat32) return SameBits<float>(bits);
  if (array.dtype == DType::kBFloat16) return SameBits<float>(bits << 16);
  const auto size = static_cast<int32_t>(bits & 0x7fff);
  const float value = size < 0x400 ? static_cast<float>(size) * 0x1p-24f : SameBits<float>((size << 13) + (112 << 23));
  return bits == static_cast<uint32_t>(size) ? value : -value;
}

}  // namespace gnn::ascend
