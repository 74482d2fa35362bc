// Sorting records of a score and a payload on the vector unit, in descending order. Ties keep their order.
#pragma once

#include "kernel/ascend/device/index_tiles.h"

namespace gnn::ascend {

constexpr int32_t kRecordBytes = 8;
// As many records as are sorted in UB at a time.
constexpr int32_t kChunk = 2 * kTileEntries;

// Sorted records in global memory.
struct Run {
  uint64_t address;
  int64_t count;
};

// It must take its buffers first: Sort32 needs multiples of 256 bytes.
class RecordSorter {
 public:
  GNN_INLINE explicit RecordSorter(TPipe &pipe) {
    AscendC::TBuf<TPosition::VECIN> in;
    AscendC::TBuf<TPosition::VECOUT> out;
    pipe.InitBuffer(in, kChunk * kRecordBytes);
    pipe.InitBuffer(out, kChunk * kRecordBytes);
    in_ = in.Get<float>(), out_ = out.Get<float>();
  }

  // Before a chunk's scores and payloads are written. The scores must be the bits of positive, normal floats.
  GNN_INLINE void StartChunk(int32_t count) {
    Sync<HardEvent::MTE3_V>();
    Fill(scores(), 0, Align(count, kGroup));
  }
  GNN_INLINE IndexTile scores() const { return As<int32_t>(out_); }
  GNN_INLINE IndexTile payloads() const { return scores()[kChunk]; }

  // Gives the records, a score and then a payload each.
  __aicore__ inline IndexTile SortChunk(int32_t count) {
    const int32_t total = Align(count, kGroup);
    vec::SortGroups(in_, out_, As<uint32_t>(payloads()), total / kGroup);
    LocalTensor<float> from = in_, to = out_;
    for (int32_t length = kGroup; length < total; length *= kWays) {
      uint16_t lengths[kWays];
      for (uint16_t &each : lengths) each = static_cast<uint16_t>(length);
      const int32_t whole = total / (kWays * length), done = whole * kWays * length, rest = total - done;
      if (whole > 0) vec::MergeLists(to, from, length, kWays, lengths, false, whole);
      if (rest > length) {
        for (int32_t i = 0; i < kWays; ++i) lengths[i] = static_cast<uint16_t>(Clamp(rest - i * length, length));
        vec::MergeLists(to[2 * done], from[2 * done], length, (rest + length - 1) / length, lengths, false, 1);
      } else if (rest > 0) {
        Copy(to[2 * done], from[2 * done], 2 * rest);
      }
      const LocalTensor<float> merged = to;
      to = from, from = merged;
    }
    return As<int32_t>(from);
  }

  // Merges up to four runs into one at `to`. The runs may be this core's own stores.
  __aicore__ inline Run Merge(const Run *runs, int32_t count, uint64_t to) {
    Run left[kWays], merged = {to, 0};
    for (int32_t i = 0; i < count; ++i) left[i] = runs[i];
    while ((count = DropEmpty(left, count)) > 0) {
      uint16_t taken[kWays] = {};
      bool has_more = false;
      Sync<HardEvent::V_MTE2>();
      Sync<HardEvent::MTE3_MTE2>();
      for (int32_t i = 0; i < count; ++i) {
        taken[i] = static_cast<uint16_t>(Least(left[i].count, count == 1 ? kChunk : kList));
        has_more = has_more || taken[i] < left[i].count;
        CopyIn(As<uint8_t>(in_[2 * i * kList]), left[i].address, taken[i] * kRecordBytes);
      }
      Sync<HardEvent::MTE2_V>();
      if (count > 1) vec::MergeLists(out_, in_, kList, count, taken, has_more, 1);
      if (count > 1 && has_more) {
        Sync<HardEvent::V_S>();
        AscendC::GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
      }
      int32_t total = 0;
      for (int32_t i = 0; i < count; ++i) {
        total += taken[i];
        left[i] = {left[i].address + taken[i] * kRecordBytes, left[i].count - taken[i]};
      }
      Store(to + merged.count * kRecordBytes, As<int32_t>(count > 1 ? out_ : in_), total);
      merged.count += total;
    }
    return merged;
  }

  GNN_INLINE static void Store(uint64_t address, const IndexTile &records, int32_t count) {
    Sync<HardEvent::V_MTE3>();
    CopyOut(address, As<uint8_t>(records), count * kRecordBytes);
  }

  static constexpr int32_t kWays = 4;

 private:
  static constexpr int32_t kGroup = 32, kList = kChunk / kWays;

  GNN_INLINE static int32_t DropEmpty(Run *runs, int32_t count) {
    int32_t kept = 0;
    for (int32_t i = 0; i < count; ++i) {
      if (runs[i].count > 0) runs[kept++] = runs[i];
    }
    return kept;
  }

  LocalTensor<float> in_, out_;
};

}  // namespace gnn::ascend
