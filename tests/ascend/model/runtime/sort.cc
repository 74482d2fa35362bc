// Sort32 and MrgSort, on records of a float score and an index. Both are descending, and keep ties in order.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "runtime/core.h"

namespace model {
namespace {

constexpr int64_t kWordBytes = 4, kRecordBytes = 8, kGroup = 32;

// No page says how a NaN or a subnormal number sorts.
float ScoreAt(Bytes bytes, int64_t offset, const char *call) {
  float score;
  uint32_t undefined;
  std::memcpy(&score, bytes.data + offset, kWordBytes);
  std::memcpy(&undefined, bytes.undefined + offset, kWordBytes);
  Require(undefined == 0, Rule::kUndefined, call, " compares an undefined score");
  Require(!std::isnan(score) && std::fpclassify(score) != FP_SUBNORMAL, Rule::kSort, call, " of a NaN or a subnormal");
  return score;
}

void Move(Bytes to, int64_t to_offset, Bytes from, int64_t from_offset, int64_t bytes) {
  std::memcpy(to.data + to_offset, from.data + from_offset, bytes);
  std::memcpy(to.undefined + to_offset, from.undefined + from_offset, bytes);
}

int ListsOf(const MergeLists &merge) {
  Require(merge.valid_bits == 3 || merge.valid_bits == 7 || merge.valid_bits == 15, Rule::kSort, "a validBit of ",
          merge.valid_bits);
  const int lists = __builtin_popcount(merge.valid_bits);
  Require(merge.repeats >= 1 && merge.repeats <= 255, Rule::kSort, "MrgSort with ", merge.repeats, " repeats");
  for (int i = 0; i < lists; ++i) {
    const int length = merge.lengths[i];
    Require(length >= 0 && length <= 4095, Rule::kSort, "MrgSort of a list of ", length);
    Require(merge.lists[i].offset % kRecordBytes == 0, Rule::kAlignment, "a list starts inside a record");
    const Local expected = merge.lists[0] + i * length * kRecordBytes;
    const bool is_regular = lists == 4 && !merge.stops_when_one_ends && length == merge.lengths[0] &&
                            merge.lists[i].buffer == expected.buffer && merge.lists[i].offset == expected.offset;
    Require(merge.repeats == 1 || is_regular, Rule::kSort, "MrgSort repeats only for four equal lists in a row");
  }
  return lists;
}

}  // namespace

void Sort32(const Instruction &in, int repeats) {
  Core &core = ThisCore();
  Require(repeats >= 0 && repeats <= 255, Rule::kSort, "Sort32 with ", repeats, " repeats");
  const int64_t count = repeats * kGroup, bytes = count * kWordBytes;
  if (!BeginVectorCall(core, in, count)) return;
  for (const auto &[at, alignment] : {std::pair{in.a, 128}, {in.b, 128}, {in.dst, 256}}) {
    Require(core.ub.AddressOf(at) % alignment == 0, Rule::kAlignment, "Sort32 needs a multiple of ", alignment,
            " bytes");
  }
  Require(!Overlap(in.a, bytes, in.dst, 2 * bytes) && !Overlap(in.b, bytes, in.dst, 2 * bytes), Rule::kOperandOverlap,
          "Sort32 overwrites a source");
  const Bytes scores = core.ub.Touch(kVector, Access::kRead, in.a, bytes, "Sort32");
  const Bytes indices = core.ub.Touch(kVector, Access::kRead, in.b, bytes, "Sort32");
  const Bytes dst = core.ub.Touch(kVector, Access::kWrite, in.dst, 2 * bytes, "Sort32");
  for (int64_t first = 0; first < count; first += kGroup) {
    std::pair<float, int64_t> group[kGroup];
    for (int64_t i = 0; i < kGroup; ++i) group[i] = {-ScoreAt(scores, (first + i) * kWordBytes, "Sort32"), first + i};
    std::sort(group, group + kGroup);
    for (int64_t i = 0; i < kGroup; ++i) {
      Move(dst, (first + i) * kRecordBytes, scores, group[i].second * kWordBytes, kWordBytes);
      Move(dst, (first + i) * kRecordBytes + kWordBytes, indices, group[i].second * kWordBytes, kWordBytes);
    }
  }
}

void MrgSort(const Instruction &in, const MergeLists &merge) {
  Core &core = ThisCore();
  const int lists = ListsOf(merge);
  const int64_t total = std::accumulate(merge.lengths, merge.lengths + lists, 0);
  if (!BeginVectorCall(core, in, total * merge.repeats)) return;
  const int64_t all_bytes = total * merge.repeats * kRecordBytes;
  const Bytes dst = core.ub.Touch(kVector, Access::kWrite, in.dst, all_bytes, "MrgSort");
  std::memset(dst.undefined, 0xff, all_bytes);
  std::array<int, 4> taken{};
  int64_t out = 0;
  for (int64_t repeat = 0; repeat < merge.repeats; ++repeat) {
    Bytes sources[4];
    float heads[4] = {};
    taken = {};
    for (int i = 0; i < lists; ++i) {
      const Local at = merge.lists[i] + repeat * total * kRecordBytes;
      const int64_t bytes = merge.lengths[i] * kRecordBytes;
      Require(!Overlap(at, bytes, in.dst, all_bytes), Rule::kOperandOverlap, "MrgSort overwrites a source");
      sources[i] = core.ub.Touch(kVector, Access::kRead, at, bytes, "MrgSort");
      if (bytes > 0) heads[i] = ScoreAt(sources[i], 0, "MrgSort");
    }
    for (;; ++out) {
      int best = -1;
      bool one_ended = false;
      for (int i = 0; i < lists; ++i) {
        one_ended = one_ended || taken[i] == merge.lengths[i];
        if (taken[i] < merge.lengths[i] && (best < 0 || heads[i] > heads[best])) best = i;
      }
      if (best < 0 || (one_ended && merge.stops_when_one_ends)) break;
      Move(dst, out * kRecordBytes, sources[best], taken[best] * kRecordBytes, kRecordBytes);
      if (++taken[best] == merge.lengths[best]) continue;
      const float next = ScoreAt(sources[best], taken[best] * kRecordBytes, "MrgSort");
      Require(next <= heads[best], Rule::kSort, "MrgSort of a list that is not in descending order");
      heads[best] = next;
    }
  }
  core.work.vector[static_cast<int>(in.op)].elements -= total * merge.repeats - out;
  core.merged = merge.stops_when_one_ends ? std::optional(taken) : std::nullopt;
  core.merged_at = core.clocks.Now(kVector);
}

int MergedFrom(int list) {
  const Core &core = ThisCore();
  Require(core.merged.has_value(), Rule::kSort, "GetMrgSortResult needs a MrgSort with ifExhaustedSuspension");
  Require(core.merged_at <= core.clocks.Known(kScalar)[kVector], Rule::kMissingWait,
          "GetMrgSortResult while the merge may still be running");
  return (*core.merged)[list];
}

}  // namespace model
