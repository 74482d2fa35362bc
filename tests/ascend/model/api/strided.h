// Vector calls with repeats and strides. Parameters that have 8 or 16 bits in the toolkit are wider here, so that a
// value that would be cut short is refused.
#pragma once

#include "api/vector.h"

namespace AscendC {

struct BinaryRepeatParams {
  BinaryRepeatParams(int dst_block, int a_block, int b_block, int dst_repeat, int a_repeat, int b_repeat)
      : dst{dst_block, dst_repeat}, a{a_block, a_repeat}, b{b_block, b_repeat} {}
  model::Strides dst, a, b;
};

#define MODEL_STRIDED(Name)                                                                                          \
  template <class T>                                                                                                 \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b, uint64_t mask, int repeats, \
            const BinaryRepeatParams &strides) {                                                                     \
    static_assert(model::kIsOneOf<T, float, int32_t>, "[dtype] the model has strides for these two types");          \
    model::ExecuteStrided(                                                                                           \
        model::Describe<model::Op::k##Name, T>(mask, dst.model_address(), a.model_address(), b.model_address()),     \
        repeats, strides.dst, strides.a, strides.b);                                                                 \
  }
MODEL_STRIDED(Add)
MODEL_STRIDED(Sub)
MODEL_STRIDED(Mul)
MODEL_STRIDED(Max)
MODEL_STRIDED(Min)
#undef MODEL_STRIDED

// The two names take the mask and the repeats in opposite orders.
#if ASC_DEVKIT_MAJOR * 100 + ASC_DEVKIT_MINOR >= 901
template <ReduceType, class T>
void ReduceDataBlock(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t mask, int32_t repeats,
                     int32_t dst_repeat, int32_t src_block, int32_t src_repeat) {
#else
template <class T>
void BlockReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t repeats, int32_t mask,
                    int32_t dst_repeat, int32_t src_block, int32_t src_repeat) {
#endif
  model::SumBlocks(model::Describe<model::Op::kSumBlocks, T>(mask, dst.model_address(), src.model_address()), repeats,
                   dst_repeat, {src_block, src_repeat});
}

struct BrcbRepeatParams {
  BrcbRepeatParams(int block, int repeat) : dst{block, repeat} {}
  model::Strides dst;
};

template <class T>
void Brcb(const LocalTensor<T> &dst, const LocalTensor<T> &src, int repeats, const BrcbRepeatParams &strides) {
  model::Brcb(model::Describe<model::Op::kBrcb, T>(64, dst.model_address(), src.model_address()), repeats, strides.dst);
}

struct GatherMaskParams {
  GatherMaskParams(int block, int count, int repeat, int /*of a pattern in a tensor*/)
      : src{block, repeat}, repeats(count) {}
  model::Strides src;
  int repeats;
};

template <class T>
void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint8_t pattern, bool counts, uint32_t,
                const GatherMaskParams &params, uint64_t &kept) {
  model::GatherMask(model::Describe<model::Op::kGatherMask, T>(64, dst.model_address(), src.model_address()),
                    counts ? 0 : pattern, params.repeats, params.src);
  kept = params.repeats * 32;
}

}  // namespace AscendC
