// Checks the arguments and addresses of vector calls.
#include <cstring>

#include "runtime/core.h"
#include "runtime/lanes.h"

namespace model {
namespace {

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

bool Saturates(const Instruction &in) {
  const auto is_short = [](Type type) { return type == Type::kF16 || type == Type::kBF16; };
  const bool moves_bits = in.op == Op::kCompare || in.op == Op::kSelect || in.op == Op::kDuplicate ||
                          in.op == Op::kGather || in.op == Op::kBrcb || in.op == Op::kGatherMask;
  return !moves_bits && (is_short(in.type) || is_short(in.result));
}

int64_t RepeatsOf(const Instruction &in) {
  return RoundUp(std::max(BytesOf(in.count, in.type), BytesOf(in.count, in.result)), kRepeatBytes) / kRepeatBytes;
}

void CheckModes(const Core &core, const Instruction &in) {
  if (in.op == Op::kCompare) {
    Require(BytesOf(in.count, in.type) % kRepeatBytes == 0, Rule::kCompare, "Compare of ", BytesOf(in.count, in.type),
            " bytes, not a multiple of 256");
    Require(core.Is950() || in.type != Type::kI32 || in.comparison == Comparison::EQ, Rule::kCompare,
            "the 910B compares int32 only for equality");
  }
  Require(in.op != Op::kCast || CanCast(in.type, in.result, in.rounding, core.Is950()), Rule::kCast,
          "this chip has no Cast between these types with this rounding mode");
}

}  // namespace

bool BeginVectorCall(Core &core, const Instruction &in, int64_t elements) {
  const char *call = NameOf(in.op);
  for (const Local &source : {in.a, in.b, in.mask}) RequireAligned(source, call);
  if (in.op != Op::kSumRepeats) RequireAligned(in.dst, call);
  Require(in.count >= 0 && in.count <= INT32_MAX, Rule::kVectorRange, call, " with a count of ", in.count);
  const bool empty = in.count == 0 || elements == 0;
  Require(!empty || !core.Is950(), Rule::kVectorRange, call, " of nothing, which the 950 need not skip");
  if (Saturates(in)) RequireNoSaturation(call);
  core.clocks.Issue(kVector);
  // Where a scalar came from cannot be seen, so any but 0 is taken to be from the latest GetValue.
  const uint64_t zero = 0;
  Require(in.scalar == nullptr || std::memcmp(in.scalar, &zero, BytesOf(1, in.type)) == 0 ||
              core.scalar_read <= core.clocks.Known(kVector)[kScalar],
          Rule::kMissingWait, call, " takes a scalar after a GetValue, with no S_V event between them");
  ++core.work.vector[static_cast<int>(in.op)].calls;
  core.work.vector[static_cast<int>(in.op)].elements += elements;
  return !empty;
}

void Execute(const Instruction &in) {
  Core &core = ThisCore();
  CheckModes(core, in);
  if (!BeginVectorCall(core, in, RepeatsOf(in) * kRepeatLanes)) return;
  const char *call = NameOf(in.op);
  const int64_t dst_bytes = BytesOf(in.count, in.result);
  const auto read = [&](Local at, Type type) {
    const int64_t bytes = BytesOf(in.count, type);
    const bool same = at.buffer == in.dst.buffer && at.offset == in.dst.offset && bytes == dst_bytes;
    Require(same || !Overlap(at, bytes, in.dst, dst_bytes), Rule::kOperandOverlap, call,
            "'s destination partly overlaps a source");
    return core.ub.Touch(kVector, Access::kRead, at, bytes, call);
  };
  Lanes lanes{{}, {}, {}, {}, in.count};
  if (in.op != Op::kDuplicate) lanes.a = read(in.a, in.type);
  if (in.op <= Op::kSelect) lanes.b = read(in.b, in.type);
  if (in.op == Op::kSelect) lanes.mask = read(in.mask, Type::kBit);
  lanes.dst = core.ub.Touch(kVector, Access::kWrite, in.dst, dst_bytes, call);
  Compute(in, lanes, core.Is950());
}

void Gather(const Instruction &in, uint32_t base) {
  Core &core = ThisCore();
  if (!BeginVectorCall(core, in, in.count)) return;
  const int64_t count = in.count, size = BytesOf(1, in.type);
  const Bytes offsets = core.ub.Touch(kVector, Access::kRead, in.b, count * 4, "Gather");
  const Bytes dst = core.ub.Touch(kVector, Access::kWrite, in.dst, count * size, "Gather");
  Require(!Overlap(in.b, count * 4, in.dst, count * size), Rule::kOperandOverlap, "Gather overwrites its offsets");
  for (int64_t i = 0; i < count; ++i) {
    uint32_t offset, undefined;
    std::memcpy(&offset, offsets.data + i * 4, 4);
    std::memcpy(&undefined, offsets.undefined + i * 4, 4);
    Require(undefined == 0, Rule::kUndefined, "Gather's offset ", i, " is undefined");
    Require(offset % size == 0 && base % size == 0, Rule::kGather, "an offset of ", offset, " bytes splits an element");
    Require(!core.Is950() || size > 2 || offset < size << 16, Rule::kGather, "an offset of ", offset,
            " bytes is too large for elements of ", size);
    const Local at = in.a + base + offset;
    Require(!Overlap(at, size, in.dst, count * size), Rule::kOperandOverlap, "Gather overwrites its source");
    const Bytes source = core.ub.Touch(kVector, Access::kRead, at, size, "Gather");
    std::memcpy(dst.data + i * size, source.data, size);
    std::memcpy(dst.undefined + i * size, source.undefined, size);
  }
}

void SumRepeats(const Instruction &in, const Repeats &repeats) {
  const char *call = NameOf(in.op);
  Core &core = ThisCore();
  Require(RepeatsOf(in) <= 1, Rule::kVectorRange, call, " with a mask of ", in.count, " lanes");
  Require(repeats.count >= 0 && repeats.count <= 255, Rule::kVectorRange, call, " with ", repeats.count, " repeats");
  for (int stride : {repeats.dst_stride, repeats.block_stride, repeats.repeat_stride}) {
    Require(stride >= 0 && stride <= 65535, Rule::kVectorRange, call, " with a stride of ", stride);
  }
  if (!BeginVectorCall(core, in, repeats.count * kRepeatLanes)) return;
  const int64_t size = BytesOf(1, in.type), bytes = in.count * size;
  const int64_t step = repeats.block_stride == 1 ? bytes : kBlockBytes;
  for (int64_t repeat = 0; repeat < repeats.count; ++repeat) {
    uint8_t data[kRepeatBytes], undefined[kRepeatBytes];
    for (int64_t done = 0; done < bytes; done += step) {
      const Local at = in.a + (repeat * repeats.repeat_stride * kBlockBytes + done * repeats.block_stride);
      const int64_t part = std::min(step, bytes - done);
      const Bytes source = core.ub.Touch(kVector, Access::kRead, at, part, call);
      Require(!core.ub.JustWritten(at, part), Rule::kOperandOverlap, call, " reads what it has just written");
      std::memcpy(data + done, source.data, part);
      std::memcpy(undefined + done, source.undefined, part);
    }
    const Bytes dst = core.ub.Touch(kVector, Access::kWrite, in.dst + repeat * repeats.dst_stride * size, size, call);
    Sum(in.type, {dst, {data, undefined}, {}, {}, in.count});
  }
}

}  // namespace model
