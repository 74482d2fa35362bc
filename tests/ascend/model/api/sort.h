// Sorting and merging records of a score and an index.
#pragma once

#include "api/vector.h"

namespace AscendC {

template <class T>
void Sort32(const LocalTensor<T> &dst, const LocalTensor<T> &scores, const LocalTensor<uint32_t> &indices,
            int32_t repeats) {
  model::Sort32(
      model::Describe<model::Op::kSort32, T>(32, dst.model_address(), scores.model_address(), indices.model_address()),
      repeats);
}

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList(const LocalTensor<T> &a, const LocalTensor<T> &b, const LocalTensor<T> &c, const LocalTensor<T> &d)
      : src1(a), src2(b), src3(c), src4(d) {}
  LocalTensor<T> src1, src2, src3, src4;
};

struct MrgSort4Info {
  MrgSort4Info(const uint16_t lengths[4], bool stops, uint16_t valid_bits, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stops),
        validBit(valid_bits),
        repeatTimes(repeats) {}
  uint16_t elementLengths[4];
  bool ifExhaustedSuspension;
  uint16_t validBit, repeatTimes;
};

template <class T>
void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &src, const MrgSort4Info &info) {
  const uint16_t *lengths = info.elementLengths;
  model::MrgSort(
      model::Describe<model::Op::kMrgSort, T>(1, dst.model_address()),
      {{src.src1.model_address(), src.src2.model_address(), src.src3.model_address(), src.src4.model_address()},
       {lengths[0], lengths[1], lengths[2], lengths[3]},
       info.ifExhaustedSuspension,
       info.validBit,
       info.repeatTimes});
}

inline void GetMrgSortResult(uint16_t &a, uint16_t &b, uint16_t &c, uint16_t &d) {
  a = model::MergedFrom(0), b = model::MergedFrom(1), c = model::MergedFrom(2), d = model::MergedFrom(3);
}

}  // namespace AscendC
