// Copies between global memory and the Unified Buffer.
#pragma once

#include "api/tensor.h"

namespace AscendC {

struct DataCopyExtParams {
  using Stride = std::conditional_t<__NPU_ARCH__ == 3510, int64_t, uint32_t>;

  DataCopyExtParams() = default;
  DataCopyExtParams(uint16_t count, uint32_t length, Stride src_stride, Stride dst_stride, uint32_t reserved)
      : blockCount(count), blockLen(length), srcStride(src_stride), dstStride(dst_stride), rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  Stride srcStride = 0;
  Stride dstStride = 0;
  uint32_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, T value)
      : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue{};
};

template <class T>
void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyExtParams &params,
                 const DataCopyPadExtParams<T> &pad) {
  model::Load(dst.model_address(), src.model_address(),
              {sizeof(T), params.blockCount, params.blockLen, params.srcStride, params.dstStride},
              {pad.leftPadding, pad.rightPadding, pad.isPad ? &pad.paddingValue : nullptr});
}

template <class T>
void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyExtParams &params) {
  model::Store(dst.model_address(), src.model_address(),
               {sizeof(T), params.blockCount, params.blockLen, params.dstStride, params.srcStride});
}

}  // namespace AscendC
