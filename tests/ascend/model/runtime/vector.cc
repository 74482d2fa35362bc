// Checks the arguments and addresses of vector calls.
#include <cstring>

#include "runtime/core.h"
#include "runtime/lanes.h"

namespace model {
namespace {

const char *NameOf(Op op) {
  // clang-format off
  constexpr const char *kNames[] = {
      "Add", "Sub", "Mul", "Div", "Max", "Min", "And", "Or", "Adds", "Muls", "Maxs", "Mins", "ShiftLeft", "ShiftRight", "Exp", "Ln", "Sqrt",
      "Abs", "Not", "Duplicate", "Cast", "Compare", "CompareScalar", "Select", "Select", "Gather", "WholeReduceSum"};
  // clang-format on
  return kNames[static_cast<int>(op)];
}

int64_t BytesOf(int64_t count, Type type) { return (count * BitsOf(type) + 7) / 8; }

bool CanCast(Type from, Type to, Rounding rounding, bool is_950) {
  const bool none = rounding == Rounding::CAST_NONE;
  const auto is = [&](Type source, Type target) { return from == source && to == target; };
  using T = Type;
  if (is(T::kF32, T::kF16)) return true;
  if (is(T::kI32, T::kF32) || is(T::kF16, T::kI8) || is(T::kF16, T::kU8)) return !none || !is_950;
  if (is(T::kI16, T::kI32)) return none && is_950;
  if (none) {
    return is(T::kF16, T::kF32) || is(T::kBF16, T::kF32) || is(T::kI16, T::kF32) || is(T::kI8, T::kF16) ||
           is(T::kU8, T::kF16) || is(T::kI32, T::kI16) || is(T::kI32, T::kI64) || is(T::kI64, T::kI32);
  }
  return is(T::kF32, T::kBF16) || is(T::kF32, T::kI16) || is(T::kF32, T::kI32) || is(T::kF32, T::kI64) ||
         is(T::kI64, T::kF32) || is(T::kF16, T::kI16) || is(T::kF16, T::kI32);
}

// Returns false for an instruction with nothing to do.
bool Begin(Core &core, const Instruction &in) {
  const char *call = NameOf(in.op);
  const Extent &extent = in.extent;
  for (const Operand *operand : {&in.a, &in.b, &in.mask}) RequireAligned(operand->at, call);
  if (in.op != Op::kWholeReduceSum) RequireAligned(in.dst.at, call);
  const int64_t lanes = kRepeatBytes * 8 / std::max(BitsOf(in.type), BitsOf(in.result));
  if (extent.repeats < 0) {
    Require(extent.count >= 0 && extent.count <= INT32_MAX, Rule::kVectorRange, call, " with a count of ",
            extent.count);
  } else {
    Require(extent.count >= 1 && extent.count <= lanes, Rule::kVectorRange, call, " with a mask of ", extent.count,
            " lanes, where a repeat has ", lanes);
  }
  const bool empty = extent.count == 0 || extent.repeats == 0;
  Require(!empty || !core.Is950(), Rule::kVectorRange, call, " of nothing, which the 950 need not skip");
  core.clocks.Issue(kVector);
  core.work.vector_repeats += extent.repeats < 0 ? (extent.count + lanes - 1) / lanes : extent.repeats;
  return !empty;
}

void CheckModes(const Core &core, const Instruction &in) {
  if (in.op == Op::kCompare || in.op == Op::kCompareScalar) {
    Require(BytesOf(in.extent.count, in.type) % kRepeatBytes == 0, Rule::kCompare, "Compare of ",
            BytesOf(in.extent.count, in.type), " bytes, not a multiple of 256");
    Require(core.Is950() || in.type != Type::kI32 || in.comparison == Comparison::EQ, Rule::kCompare,
            "the 910B compares int32 only for equality");
  }
  Require(in.mode_fits, Rule::kSelect, "Select's mode does not match its operands");
  Require(in.op != Op::kCast || CanCast(in.type, in.result, in.rounding, core.Is950()), Rule::kCast,
          "this chip has no Cast between these types with this rounding mode");
}

bool Overlap(Local a, int64_t a_bytes, Local b, int64_t b_bytes) {
  return a.buffer == b.buffer && a.offset < b.offset + b_bytes && b.offset < a.offset + a_bytes;
}

// Add, Sub, Mul, Max and Min may accumulate over repeats through their second source.
bool MayAccumulate(const Instruction &in) {
  const bool call =
      in.op == Op::kAdd || in.op == Op::kSub || in.op == Op::kMul || in.op == Op::kMax || in.op == Op::kMin;
  const bool type = in.type == Type::kF16 || in.type == Type::kF32 || in.type == Type::kI32;
  return call && type && (in.b.repeat_stride == 0 || in.dst.repeat_stride == 0);
}

// Runs `count` elements that lie in a row in every operand, from the block `block` of the repeat `repeat`.
void Step(Core &core, const Instruction &in, int64_t repeat, int64_t block, int64_t count) {
  const char *call = NameOf(in.op);
  const auto place = [&](const Operand &operand) {
    return operand.at + (repeat * operand.repeat_stride + block * operand.block_stride) * kBlockBytes;
  };
  const Local dst = place(in.dst);
  const int64_t dst_bytes = BytesOf(count, in.result);
  const auto read = [&](const Operand &operand, Type type, bool needed) {
    if (!needed) return Bytes{};
    const Local at = place(operand);
    const int64_t bytes = BytesOf(count, type);
    const Bytes source = core.ub.Touch(kVector, Access::kRead, at, bytes, call);
    const bool same = at.buffer == dst.buffer && at.offset == dst.offset && bytes == dst_bytes;
    Require(same || !Overlap(at, bytes, dst, dst_bytes), Rule::kOperandOverlap, call,
            "'s destination partly overlaps a source");
    Require(repeat + block == 0 || !core.ub.JustWritten(at, bytes) || (&operand == &in.b && MayAccumulate(in)),
            Rule::kOperandOverlap, call, " reads what it has just written");
    return source;
  };
  const bool selects = in.op == Op::kSelect || in.op == Op::kSelectScalar;
  const bool binary = in.op <= Op::kOr || in.op == Op::kCompare || in.op == Op::kSelect;
  Lanes lanes{{},
              read(in.a, in.type, in.op != Op::kDuplicate),
              read(in.b, in.type, binary),
              read(in.mask, Type::kBit, selects),
              count};
  lanes.dst = core.ub.Touch(kVector, Access::kWrite, dst, dst_bytes, call);
  Compute(in, lanes, core.Is950());
}

}  // namespace

void Execute(const Instruction &in) {
  Core &core = ThisCore();
  CheckModes(core, in);
  if (!Begin(core, in)) return;
  const int64_t count = in.extent.count;
  if (in.extent.repeats < 0) return Step(core, in, 0, 0, count);
  const bool dense = in.dst.block_stride == 1 && in.a.block_stride == 1 && in.b.block_stride == 1;
  const int64_t step = dense ? count : kBlockBytes * 8 / BitsOf(in.type);
  for (int repeat = 0; repeat < in.extent.repeats; ++repeat) {
    for (int64_t done = 0; done < count; done += step)
      Step(core, in, repeat, done / step, std::min(step, count - done));
  }
}

void Gather(const Instruction &in, uint32_t base) {
  Core &core = ThisCore();
  if (!Begin(core, in)) return;
  const int64_t count = in.extent.count, size = BytesOf(1, in.type);
  const Bytes offsets = core.ub.Touch(kVector, Access::kRead, in.b.at, count * 4, "Gather");
  const Bytes dst = core.ub.Touch(kVector, Access::kWrite, in.dst.at, count * size, "Gather");
  Require(!Overlap(in.b.at, count * 4, in.dst.at, count * size), Rule::kOperandOverlap,
          "Gather overwrites its offsets");
  for (int64_t i = 0; i < count; ++i) {
    uint32_t offset, undefined;
    std::memcpy(&offset, offsets.data + i * 4, 4);
    std::memcpy(&undefined, offsets.undefined + i * 4, 4);
    Require(undefined == 0, Rule::kUndefined, "Gather's offset ", i, " is undefined");
    Require(offset % size == 0 && base % size == 0, Rule::kGather, "an offset of ", offset, " bytes splits an element");
    Require(!core.Is950() || size > 2 || offset < size << 16, Rule::kGather, "an offset of ", offset,
            " bytes is too large for elements of ", size);
    const Local at = in.a.at + base + offset;
    Require(!Overlap(at, size, in.dst.at, count * size), Rule::kOperandOverlap, "Gather overwrites its source");
    const Bytes source = core.ub.Touch(kVector, Access::kRead, at, size, "Gather");
    std::memcpy(dst.data + i * size, source.data, size);
    std::memcpy(dst.undefined + i * size, source.undefined, size);
  }
}

void WholeReduceSum(const Instruction &in) {
  constexpr const char *kCall = "WholeReduceSum";
  Core &core = ThisCore();
  Require(in.extent.repeats >= 0 && in.extent.repeats <= 255, Rule::kVectorRange, kCall, " with ", in.extent.repeats,
          " repeats");
  for (int stride : {in.dst.repeat_stride, in.a.block_stride, in.a.repeat_stride}) {
    Require(stride >= 0 && stride <= 65535, Rule::kVectorRange, kCall, " with a stride of ", stride);
  }
  if (!Begin(core, in)) return;
  const int64_t size = BytesOf(1, in.type), bytes = in.extent.count * size;
  const int64_t step = in.a.block_stride == 1 ? bytes : kBlockBytes;
  for (int64_t repeat = 0; repeat < in.extent.repeats; ++repeat) {
    uint8_t data[kRepeatBytes], undefined[kRepeatBytes];
    for (int64_t done = 0; done < bytes; done += step) {
      const Local at = in.a.at + (repeat * in.a.repeat_stride * kBlockBytes + done * in.a.block_stride);
      const int64_t part = std::min(step, bytes - done);
      const Bytes source = core.ub.Touch(kVector, Access::kRead, at, part, kCall);
      Require(!core.ub.JustWritten(at, part), Rule::kOperandOverlap, kCall, " reads what it has just written");
      std::memcpy(data + done, source.data, part);
      std::memcpy(undefined + done, source.undefined, part);
    }
    const Bytes dst =
        core.ub.Touch(kVector, Access::kWrite, in.dst.at + repeat * in.dst.repeat_stride * size, size, kCall);
    Sum(in.type, {dst, {data, undefined}, {}, {}, in.extent.count});
  }
}

}  // namespace model
