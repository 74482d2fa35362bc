// Vector calls that are given repeats and strides, on 32-bit elements.
#include <cstring>

#include "runtime/core.h"
#include "runtime/lanes.h"

namespace model {
namespace {

constexpr int64_t kLaneBytes = 4, kBlockLanes = kBlockBytes / kLaneBytes, kBlocks = kRepeatBytes / kBlockBytes;

Local BlockOf(Local first, Strides strides, int64_t repeat, int64_t block) {
  return first + (repeat * strides.repeat + block * strides.block) * kBlockBytes;
}

bool IsSame(Local a, Local b) { return a.buffer == b.buffer && a.offset == b.offset; }

bool Begin(Core &core, const Instruction &in, int repeats, int most_stride, std::initializer_list<Strides> all) {
  const char *call = NameOf(in.op);
  Require(in.count <= kRepeatLanes, Rule::kVectorRange, call, " with a mask of ", in.count, " lanes");
  Require(repeats >= 0 && repeats <= 255, Rule::kVectorRange, call, " with ", repeats, " repeats");
  for (const Strides &strides : all) {
    for (const int stride : {strides.block, strides.repeat}) {
      Require(stride >= 0 && stride <= most_stride, Rule::kVectorRange, call, " with a stride of ", stride);
    }
  }
  return BeginVectorCall(core, in, repeats * kRepeatLanes);
}

Bytes ReadOld(Core &core, Local at, int64_t bytes, const char *call) {
  const Bytes source = core.ub.Touch(kVector, Access::kRead, at, bytes, call);
  Require(!core.ub.JustWritten(at, bytes), Rule::kOperandOverlap, call, " reads what it has just written");
  return source;
}

void Move(Bytes to, int64_t to_lane, Bytes from, int64_t from_lane) {
  std::memcpy(to.data + to_lane * kLaneBytes, from.data + from_lane * kLaneBytes, kLaneBytes);
  std::memcpy(to.undefined + to_lane * kLaneBytes, from.undefined + from_lane * kLaneBytes, kLaneBytes);
}

}  // namespace

void ExecuteStrided(const Instruction &in, int repeats, Strides dst, Strides a, Strides b) {
  Core &core = ThisCore();
  const char *call = NameOf(in.op);
  if (!Begin(core, in, repeats, 255, {dst, a, b})) return;
  // The one case in which a repeat may read an earlier one's result.
  const bool accumulates = IsSame(in.dst, in.b) && dst.block == b.block && dst.repeat == 0 && b.repeat == 0;
  const int64_t step = dst.block == 1 && a.block == 1 && b.block == 1 ? kRepeatLanes : kBlockLanes;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    for (int64_t done = 0; done < in.count; done += step) {
      const int64_t count = std::min(step, in.count - done), bytes = count * kLaneBytes, block = done / kBlockLanes;
      const Local to = BlockOf(in.dst, dst, repeat, block);
      const auto read = [&](Local first, Strides strides, bool may_be_new) {
        const Local at = BlockOf(first, strides, repeat, block);
        bool is_apart = IsSame(at, to) || !Overlap(at, bytes, to, bytes);
        for (int64_t earlier = 0; earlier < block; ++earlier) {
          is_apart = is_apart && !IsSame(BlockOf(first, strides, repeat, earlier), to);
        }
        Require(is_apart, Rule::kOperandOverlap, call, "'s destination partly overlaps a source");
        return may_be_new ? core.ub.Touch(kVector, Access::kRead, at, bytes, call) : ReadOld(core, at, bytes, call);
      };
      Lanes lanes{{}, read(in.a, a, false), read(in.b, b, accumulates), {}, count};
      lanes.dst = core.ub.Touch(kVector, Access::kWrite, to, bytes, call);
      Compute(in, lanes, core.Is950());
    }
  }
}

// For a block that the mask leaves out, the 910B keeps the old value and the 950 writes 0.
void SumBlocks(const Instruction &in, int repeats, int dst_repeat_stride, Strides src) {
  Core &core = ThisCore();
  const char *call = NameOf(in.op);
  if (!Begin(core, in, repeats, 65535, {{0, dst_repeat_stride}, src})) return;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    uint8_t data[kBlockBytes] = {}, undefined[kBlockBytes];
    std::memset(undefined, 0xff, kBlockBytes);
    for (int64_t block = 0; block * kBlockLanes < in.count; ++block) {
      const int64_t count = std::min(kBlockLanes, in.count - block * kBlockLanes);
      const Bytes source = ReadOld(core, BlockOf(in.a, src, repeat, block), count * kLaneBytes, call);
      Sum(in.type, {{data + block * kLaneBytes, undefined + block * kLaneBytes}, source, {}, {}, count});
    }
    const Local at = BlockOf(in.dst, {0, dst_repeat_stride}, repeat, 0);
    const Bytes to = core.ub.Touch(kVector, Access::kWrite, at, kBlockBytes, call);
    for (int64_t lane = 0; lane < kBlocks; ++lane) Move(to, lane, {data, undefined}, lane);
  }
}

void Brcb(const Instruction &in, int repeats, Strides dst) {
  Core &core = ThisCore();
  Require(dst.block != 0, Rule::kVectorRange, "Brcb with a block stride of 0");
  if (!Begin(core, in, repeats, 65535, {dst})) return;
  const Bytes source = core.ub.Touch(kVector, Access::kRead, in.a, repeats * kBlockBytes, "Brcb");
  for (int64_t i = 0; i < repeats * kBlocks; ++i) {
    const Local at = BlockOf(in.dst, dst, i / kBlocks, i % kBlocks);
    Require(!Overlap(at, kBlockBytes, in.a, repeats * kBlockBytes), Rule::kOperandOverlap,
            "Brcb overwrites its source");
    const Bytes to = core.ub.Touch(kVector, Access::kWrite, at, kBlockBytes, "Brcb");
    for (int64_t lane = 0; lane < kBlockLanes; ++lane) Move(to, lane, source, i);
  }
}

void GatherMask(const Instruction &in, int pattern, int repeats, Strides src) {
  Core &core = ThisCore();
  Require((pattern == 1 || pattern == 2) && src.block == 1, Rule::kVectorRange,
          "the model's GatherMask takes only every other element, of whole repeats");
  if (!Begin(core, in, repeats, 255, {src})) return;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    const Local from = BlockOf(in.a, src, repeat, 0), at = in.dst + repeat * kRepeatBytes / 2;
    Require(!Overlap(from, kRepeatBytes, at, kRepeatBytes / 2), Rule::kOperandOverlap,
            "GatherMask overwrites its source");
    const Bytes source = ReadOld(core, from, kRepeatBytes, "GatherMask");
    const Bytes to = core.ub.Touch(kVector, Access::kWrite, at, kRepeatBytes / 2, "GatherMask");
    for (int64_t lane = 0; lane < kRepeatLanes / 2; ++lane) Move(to, lane, source, 2 * lane + pattern - 1);
  }
}

}  // namespace model
