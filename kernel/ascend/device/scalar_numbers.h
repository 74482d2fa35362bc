// Elements of any dtype, read, added up and written one at a time by the scalar unit.
#pragma once

#include "kernel/ascend/device/scalar_floats.h"

namespace gnn::ascend {

struct NumberArray {
  uint64_t address;
  DType dtype;
  int64_t bytes;
};

inline NumberArray NumbersOf(const Array &array) { return {AddressOf(array), array.dtype, SizeOf(array.dtype)}; }

// An integer's value, or a float's bits with its sign extended.
GNN_INLINE int64_t ReadInteger(const NumberArray &array, int64_t at) {
  if (array.dtype == DType::kUInt8) return Global<uint8_t>(array.address).GetValue(at);
  if (array.bytes == 1) return Global<int8_t>(array.address).GetValue(at);
  if (array.bytes == 2) return Global<int16_t>(array.address).GetValue(at);
  if (array.bytes == 4) return Global<int32_t>(array.address).GetValue(at);
  return Global<int64_t>(array.address).GetValue(at);
}

GNN_INLINE float ReadFloat(const NumberArray &array, int64_t at) {
  const FloatArray floats = {array.address, array.dtype, 0};
  const uint32_t bits = StoredBits(floats, at);
  if (array.dtype != DType::kFloat16 || (bits & 0x7c00) != 0x7c00) return ReadFinite(floats, at);
  return SameBits<float>((bits & 0x8000) << 16 | 0x7f800000 | (bits & 0x3ff) << 13);
}

// The bits of `value` in a float dtype, rounded to nearest even.
GNN_INLINE int64_t RoundedBits(float value, DType dtype) {
  const uint32_t bits = SameBits<uint32_t>(value), size = bits & 0x7fffffff, sign = bits >> 16 & 0x8000;
  if (dtype == DType::kFloat32) return bits;
  if (size > 0x7f800000) return sign | 0x7fff;
  if (dtype == DType::kBFloat16) return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  if (size >= 143u << 23) return sign | 0x7c00;
  // Adding 0.5 leaves a subnormal's ten bits, rounded, at the bottom of the sum.
  if (size < 113u << 23) return sign | (SameBits<uint32_t>(SameBits<float>(size) + 0.5f) - 0x3f000000);
  return sign | (size - (112u << 23) + 0xfff + (size >> 13 & 1)) >> 13;
}

// A sum of products, all of whose bits are 0 when it is empty. Integers wrap.
struct IntegerSum {
  uint64_t total;

  __aicore__ static inline int64_t Read(const NumberArray &array, int64_t at) { return ReadInteger(array, at); }
  GNN_INLINE void Add(int64_t a, int64_t b) { total += static_cast<uint64_t>(a) * static_cast<uint64_t>(b); }
  GNN_INLINE int64_t Bits(DType) const { return static_cast<int64_t>(total); }
};

// Kahan's sum, so that a long one does not stall.
struct FloatSum {
  float total, excess;

  __aicore__ static inline float Read(const NumberArray &array, int64_t at) { return ReadFloat(array, at); }
  GNN_INLINE void Add(float a, float b) {
    const float term = a * b - excess, next = total + term, error = (next - total) - term;
    excess = (SameBits<uint32_t>(error) & 0x7fffffff) < 0x7f800000 ? error : 0.0f;
    total = next;
  }
  GNN_INLINE int64_t Bits(DType dtype) const { return RoundedBits(total, dtype); }
};

// Writes the low bytes of values to consecutive elements, through UB.
class NumberWriter {
 public:
  GNN_INLINE NumberWriter(TPipe &pipe, const NumberArray &target) : target_(target) {
    pipe.InitBuffer(buffer_, kBytes);
    staged_ = buffer_.Get<uint8_t>();
  }

  GNN_INLINE void Put(int64_t position, int64_t bits) {
    if (used_ == kBytes || position != next_) Flush();
    for (int32_t i = 0; i < target_.bytes; ++i) staged_.SetValue(used_++, static_cast<uint8_t>(bits >> 8 * i));
    next_ = position + 1;
  }

  // Must be called after the last Put.
  GNN_INLINE void Flush() {
    if (used_ == 0) return;
    Sync<HardEvent::S_MTE3>();
    CopyOut(target_.address + next_ * target_.bytes - used_, staged_, used_);
    Sync<HardEvent::MTE3_S>();
    used_ = 0;
  }

 private:
  static constexpr int32_t kBytes = 8192;

  NumberArray target_;
  AscendC::TBuf<TPosition::VECOUT> buffer_;
  LocalTensor<uint8_t> staged_;
  int32_t used_ = 0;
  int64_t next_ = 0;
};

}  // namespace gnn::ascend
