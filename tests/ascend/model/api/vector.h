// Vector calls, in their forms with a count. Each describes itself to the runtime, which checks and executes it.
#pragma once

#include "api/dtypes.h"
#include "api/tensor.h"
#include "version/asc_devkit_version.h"

namespace model {

template <Op op, class T>
Instruction Describe(int64_t count, Local dst, Local a = {}, Local b = {}, const T *scalar = nullptr) {
  static_assert(Takes<T>(op), "[dtype] this chip's vector call does not take this type");
  return {op, kTypeOf<T>, kTypeOf<T>, count, dst, a, b, scalar};
}

}  // namespace model

namespace AscendC {

using CMPMODE = model::Comparison;
using RoundMode = model::Rounding;
enum class SELMODE : uint8_t { VSEL_TENSOR_TENSOR_MODE = 2 };

#define MODEL_BINARY(Name)                                                                                         \
  template <class T>                                                                                               \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b, const int32_t &count) {   \
    model::Execute(                                                                                                \
        model::Describe<model::Op::k##Name, T>(count, dst.model_address(), a.model_address(), b.model_address())); \
  }
MODEL_BINARY(Add)
MODEL_BINARY(Sub)
MODEL_BINARY(Mul)
MODEL_BINARY(Div)
MODEL_BINARY(Max)
MODEL_BINARY(Min)
#undef MODEL_BINARY

#define MODEL_WITH_SCALAR(Name)                                                                                \
  template <class T>                                                                                           \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalar, const int32_t &count) {     \
    model::Execute(                                                                                            \
        model::Describe<model::Op::k##Name, T>(count, dst.model_address(), src.model_address(), {}, &scalar)); \
  }
MODEL_WITH_SCALAR(Adds)
MODEL_WITH_SCALAR(Muls)
MODEL_WITH_SCALAR(Maxs)
MODEL_WITH_SCALAR(Mins)
MODEL_WITH_SCALAR(ShiftLeft)
MODEL_WITH_SCALAR(ShiftRight)
#undef MODEL_WITH_SCALAR

#define MODEL_UNARY(Name)                                                                                    \
  template <class T>                                                                                         \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const int32_t &count) {                    \
    model::Execute(model::Describe<model::Op::k##Name, T>(count, dst.model_address(), src.model_address())); \
  }
MODEL_UNARY(Exp)
MODEL_UNARY(Ln)
MODEL_UNARY(Sqrt)
#undef MODEL_UNARY

template <class T>
void Duplicate(const LocalTensor<T> &dst, const T &scalar, const int32_t &count) {
  model::Execute(model::Describe<model::Op::kDuplicate, T>(count, dst.model_address(), {}, {}, &scalar));
}

template <class T, class U>
void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, const RoundMode &rounding, uint32_t count) {
  auto instruction = model::Describe<model::Op::kCast, U>(count, dst.model_address(), src.model_address());
  instruction.result = model::kTypeOf<T>;
  instruction.rounding = rounding;
  model::Execute(instruction);
}

template <class T>
void Compare(const LocalTensor<uint8_t> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b, CMPMODE mode,
             uint32_t count) {
  auto instruction =
      model::Describe<model::Op::kCompare, T>(count, dst.model_address(), a.model_address(), b.model_address());
  instruction.result = model::Type::kBit;
  instruction.comparison = mode;
  model::Execute(instruction);
}

template <class T>
void Select(const LocalTensor<T> &dst, const LocalTensor<uint8_t> &mask, const LocalTensor<T> &a,
            const LocalTensor<T> &b, SELMODE, uint32_t count) {
  auto instruction =
      model::Describe<model::Op::kSelect, T>(count, dst.model_address(), a.model_address(), b.model_address());
  instruction.mask = mask.model_address();
  model::Execute(instruction);
}

template <class T>
void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &byte_offsets,
            uint32_t base, uint32_t count) {
  model::Gather(model::Describe<model::Op::kGather, T>(count, dst.model_address(), src.model_address(),
                                                       byte_offsets.model_address()),
                base);
}

// One call under two names. Each release's public header declares only one of them.
#if ASC_DEVKIT_MAJOR * 100 + ASC_DEVKIT_MINOR >= 901
enum class ReduceType { SUM };
#define MODEL_SUM_REPEATS ReduceRepeat
template <ReduceType, class T>
#else
#define MODEL_SUM_REPEATS WholeReduceSum
template <class T>
#endif
void MODEL_SUM_REPEATS(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t mask, int32_t repeats,
                       int32_t dst_stride, int32_t src_block_stride, int32_t src_repeat_stride) {
  model::SumRepeats(model::Describe<model::Op::kSumRepeats, T>(mask, dst.model_address(), src.model_address()),
                    {repeats, dst_stride, src_block_stride, src_repeat_stride});
}
#undef MODEL_SUM_REPEATS

}  // namespace AscendC
