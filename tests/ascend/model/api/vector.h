// Vector calls. Each describes itself as a model::Instruction, which the runtime checks and executes.
#pragma once

#include "api/dtypes.h"
#include "api/tensor.h"

namespace model {

template <Op op, class T, bool with_count = true>
Instruction Begin(Local dst, Extent extent) {
  static_assert(Takes<T>(op, with_count), "[dtype] this chip's vector call does not take this type");
  Instruction instruction{op, kTypeOf<T>, kTypeOf<T>, extent};
  instruction.dst.at = dst;
  return instruction;
}

template <Op op, class T>
void Counted(Local dst, Local a, Local b, const T *scalar, int64_t count) {
  Instruction instruction = Begin<op, T>(dst, {count});
  instruction.a.at = a;
  instruction.b.at = b;
  instruction.scalar = scalar;
  Execute(instruction);
}

template <Op op, class T>
void Repeated(Operand dst, Operand a, Operand b, const T *scalar, uint64_t mask, uint8_t repeats) {
  Instruction instruction = Begin<op, T, false>(dst.at, {static_cast<int64_t>(mask), repeats});
  instruction.dst = dst;
  instruction.a = a;
  instruction.b = b;
  instruction.scalar = scalar;
  Execute(instruction);
}

}  // namespace model

namespace AscendC {

using CMPMODE = model::Comparison;
using RoundMode = model::Rounding;
enum class SELMODE : uint8_t { VSEL_TENSOR_SCALAR_MODE = 1, VSEL_TENSOR_TENSOR_MODE };

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat, uint8_t src0_repeat,
                     uint8_t src1_repeat)
      : dstBlkStride(dst_block),
        src0BlkStride(src0_block),
        src1BlkStride(src1_block),
        dstRepStride(dst_repeat),
        src0RepStride(src0_repeat),
        src1RepStride(src1_repeat) {}

  uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
  uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
};

#define MODEL_BINARY(Name)                                                                                            \
  template <class T>                                                                                                  \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b, const int32_t &count) {      \
    model::Counted<model::Op::k##Name, T>(dst.model_address(), a.model_address(), b.model_address(), nullptr, count); \
  }                                                                                                                   \
  template <class T>                                                                                                  \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b, uint64_t mask,               \
            uint8_t repeats, const BinaryRepeatParams &p) {                                                           \
    model::Repeated<model::Op::k##Name, T>(                                                                           \
        {dst.model_address(), p.dstBlkStride, p.dstRepStride}, {a.model_address(), p.src0BlkStride, p.src0RepStride}, \
        {b.model_address(), p.src1BlkStride, p.src1RepStride}, nullptr, mask, repeats);                               \
  }
MODEL_BINARY(Add)
MODEL_BINARY(Sub)
MODEL_BINARY(Mul)
MODEL_BINARY(Div)
MODEL_BINARY(Max)
MODEL_BINARY(Min)
MODEL_BINARY(And)
MODEL_BINARY(Or)
#undef MODEL_BINARY

#define MODEL_WITH_SCALAR(Name)                                                                            \
  template <class T>                                                                                       \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalar, const int32_t &count) { \
    model::Counted<model::Op::k##Name, T>(dst.model_address(), src.model_address(), {}, &scalar, count);   \
  }
MODEL_WITH_SCALAR(Adds)
MODEL_WITH_SCALAR(Muls)
MODEL_WITH_SCALAR(Maxs)
MODEL_WITH_SCALAR(Mins)
MODEL_WITH_SCALAR(ShiftLeft)
MODEL_WITH_SCALAR(ShiftRight)
#undef MODEL_WITH_SCALAR

#define MODEL_UNARY(Name)                                                                                \
  template <class T>                                                                                     \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const int32_t &count) {                \
    model::Counted<model::Op::k##Name, T>(dst.model_address(), src.model_address(), {}, nullptr, count); \
  }
MODEL_UNARY(Exp)
MODEL_UNARY(Ln)
MODEL_UNARY(Sqrt)
MODEL_UNARY(Abs)
MODEL_UNARY(Not)
#undef MODEL_UNARY

template <class T>
void Duplicate(const LocalTensor<T> &dst, const T &scalar, const int32_t &count) {
  model::Counted<model::Op::kDuplicate, T>(dst.model_address(), {}, {}, &scalar, count);
}

template <class T, class U>
void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, const RoundMode &rounding, uint32_t count) {
  auto instruction = model::Begin<model::Op::kCast, U>(dst.model_address(), {count});
  instruction.result = model::kTypeOf<T>;
  instruction.a.at = src.model_address();
  instruction.rounding = rounding;
  model::Execute(instruction);
}

template <class T>
void Compare(const LocalTensor<uint8_t> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b, CMPMODE mode,
             uint32_t count) {
  auto instruction = model::Begin<model::Op::kCompare, T>(dst.model_address(), {count});
  instruction.result = model::Type::kBit;
  instruction.a.at = a.model_address();
  instruction.b.at = b.model_address();
  instruction.comparison = mode;
  model::Execute(instruction);
}

template <class T>
void CompareScalar(const LocalTensor<uint8_t> &dst, const LocalTensor<T> &a, const T b, CMPMODE mode, uint32_t count) {
  auto instruction = model::Begin<model::Op::kCompareScalar, T>(dst.model_address(), {count});
  instruction.result = model::Type::kBit;
  instruction.a.at = a.model_address();
  instruction.scalar = &b;
  instruction.comparison = mode;
  model::Execute(instruction);
}

template <class T, class U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &mask, const LocalTensor<T> &a, const LocalTensor<T> &b,
            SELMODE mode, uint32_t count) {
  auto instruction = model::Begin<model::Op::kSelect, T>(dst.model_address(), {count});
  instruction.a.at = a.model_address();
  instruction.b.at = b.model_address();
  instruction.mask.at = mask.model_address();
  instruction.mode_fits = mode == SELMODE::VSEL_TENSOR_TENSOR_MODE;
  model::Execute(instruction);
}

template <class T, class U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &mask, const LocalTensor<T> &a, T b, SELMODE mode,
            uint32_t count) {
  auto instruction = model::Begin<model::Op::kSelectScalar, T>(dst.model_address(), {count});
  instruction.a.at = a.model_address();
  instruction.scalar = &b;
  instruction.mask.at = mask.model_address();
  instruction.mode_fits = mode == SELMODE::VSEL_TENSOR_SCALAR_MODE;
  model::Execute(instruction);
}

template <class T>
void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &byte_offsets,
            uint32_t base, uint32_t count) {
  auto instruction = model::Begin<model::Op::kGather, T>(dst.model_address(), {count});
  instruction.a.at = src.model_address();
  instruction.b.at = byte_offsets.model_address();
  model::Gather(instruction, base);
}

template <class T>
void WholeReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t mask, int32_t repeats,
                    int32_t dst_stride, int32_t src_block_stride, int32_t src_repeat_stride) {
  auto instruction = model::Begin<model::Op::kWholeReduceSum, T, false>(dst.model_address(), {mask, repeats});
  instruction.dst.repeat_stride = dst_stride;
  instruction.a = {src.model_address(), src_block_stride, src_repeat_stride};
  model::WholeReduceSum(instruction);
}

}  // namespace AscendC
