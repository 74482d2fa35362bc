// Indices on the vector unit, as tiles of int32.
#pragma once

#include "kernel/ascend/device/convert.h"

namespace gnn::ascend {

using IndexTile = LocalTensor<int32_t>;

constexpr int32_t kTileEntries = 2048;

// Arrays must be dense, and counts from 1 to kTileEntries. Every method may change the spare tiles.
class IndexTiles {
 public:
  GNN_INLINE explicit IndexTiles(TPipe &pipe) : pipe_(pipe) {
    pipe.InitBuffer(in_, kQueueBuffers, kTileEntries * sizeof(int64_t));
    pipe.InitBuffer(out_, 1, kTileEntries * sizeof(int64_t));
    spare_ = New(), other_ = New();
    pipe.InitBuffer(mask_, kTileEntries / 8);
  }

  GNN_INLINE IndexTile New() {
    AscendC::TBuf<TPosition::VECCALC> buffer;
    pipe_.InitBuffer(buffer, kTileEntries * sizeof(int32_t));
    return buffer.Get<int32_t>();
  }

  // A new tile of 0, 1, 2, ...
  GNN_INLINE IndexTile NewCounting() {
    const IndexTile tile = New();
    {
      const ScalarScope scalar;
      for (int32_t i = 0; i < vec::kBlockLanes; ++i) tile.SetValue(i, i);
    }
    for (int32_t done = vec::kBlockLanes; done < kTileEntries; done *= 2) vec::Adds(tile[done], tile, done, done);
    return tile;
  }

  // An int64 that is negative becomes -1, and one that is too large INT32_MAX.
  __aicore__ inline void Load(const IndexTile &to, const IndexArray &from, int64_t first, int32_t count) {
    Bytes raw = Fetch(from.address + first * from.bytes, count * static_cast<int32_t>(from.bytes));
    if (from.bytes == sizeof(int32_t)) {
      Copy(to, As<int32_t>(raw), count);
    } else {
      const IndexTile low = spare_, high = other_, beyond = As<int32_t>(raw);
      vec::EveryOther(low, As<int32_t>(raw), 0, count);
      vec::EveryOther(high, As<int32_t>(raw), 1, count);
      // 1 if it does not fit, by its high word or by its low word's sign.
      vec::ShiftRight(As<uint32_t>(beyond), As<uint32_t>(low), 31u, count);
      vec::Max(beyond, beyond, high, count);
      vec::Mins(beyond, beyond, 1, count);
      vec::Muls(beyond, beyond, INT32_MAX, count);
      vec::Max(low, low, beyond, count);
      // -1 if it is negative, and INT32_MAX if not.
      vec::ShiftRight(high, high, 31, count);
      vec::Muls(beyond, high, INT32_MAX, count);
      vec::Adds(beyond, beyond, INT32_MAX, count);
      vec::Add(beyond, beyond, high, count);
      vec::Min(to, low, beyond, count);
    }
    in_.FreeTensor(raw);
  }

  // Of records of two words, the first words and the second.
  GNN_INLINE void LoadPairs(const IndexTile &firsts, const IndexTile &seconds, uint64_t address, int32_t count) {
    Bytes raw = Fetch(address, count * static_cast<int32_t>(sizeof(int64_t)));
    vec::EveryOther(firsts, As<int32_t>(raw), 0, count);
    vec::EveryOther(seconds, As<int32_t>(raw), 1, count);
    in_.FreeTensor(raw);
  }

  __aicore__ inline void Store(const IndexArray &to, int64_t first, const IndexTile &from, int32_t count) {
    Bytes raw = out_.AllocTensor<uint8_t>();
    Narrow(raw, from, to.bytes == sizeof(int32_t) ? DType::kInt32 : DType::kInt64, count, raw, raw);
    out_.EnQue(raw);
    raw = out_.DeQue<uint8_t>();
    CopyOut(to.address + first * to.bytes, raw, count * static_cast<int32_t>(to.bytes));
    out_.FreeTensor(raw);
  }

  // tile = otherwise, unless low <= values <= high. `values` may be `tile`.
  GNN_INLINE void KeepWithin(const IndexTile &tile, const IndexTile &values, int64_t low, int64_t high,
                             int64_t otherwise, int32_t count) {
    if (low > high) return Fill(tile, static_cast<int32_t>(otherwise), count);
    vec::Maxs(other_, values, static_cast<int32_t>(low), count);
    vec::Mins(other_, other_, static_cast<int32_t>(Least(high, INT32_MAX)), count);
    Replace(tile, values, other_, /*where_equal=*/false, otherwise, count);
  }

  // tile = value, where a and b are equal or where they are not. The 910B selects only floats, and that moves bits.
  GNN_INLINE void Replace(const IndexTile &tile, const IndexTile &a, const IndexTile &b, bool where_equal,
                          int64_t value, int32_t count) {
    const Bytes mask = mask_.Get<uint8_t>();
    const LocalTensor<float> old = As<float>(tile), given = As<float>(spare_);
    vec::Compare(mask, a, b, AscendC::CMPMODE::EQ, Align(count, kCompareLanes));
    Fill(spare_, static_cast<int32_t>(value), count);
    vec::Select(old, mask, where_equal ? given : old, where_equal ? old : given,
                AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
  }

  GNN_INLINE const IndexTile &spare() const { return spare_; }

 private:
  GNN_INLINE Bytes Fetch(uint64_t address, int32_t bytes) {
    const Bytes raw = in_.AllocTensor<uint8_t>();
    CopyIn(raw, address, bytes);
    in_.EnQue(raw);
    return in_.DeQue<uint8_t>();
  }

  TPipe &pipe_;
  AscendC::TQue<TPosition::VECIN, 1> in_;
  AscendC::TQue<TPosition::VECOUT, 1> out_;
  AscendC::TBuf<TPosition::VECCALC> mask_;
  IndexTile spare_, other_;
};

// Finds whether any of many tiles may break a rule, with one wait at the end. A scalar loop then says which entry does.
class Suspicion {
 public:
  GNN_INLINE explicit Suspicion(IndexTiles &tiles) : least_(tiles.New()), spare_(tiles.spare()) { Clear(); }

  GNN_INLINE void Clear() { Fill(least_, 0, kTileEntries); }
  GNN_INLINE void IfNegative(const IndexTile &values, int32_t count) { vec::Min(least_, least_, values, count); }

  // INT32_MAX may stand for more, so it is always suspect.
  GNN_INLINE void IfAbove(const IndexTile &values, int64_t top, int32_t count) {
    vec::Maxs(spare_, values, -1, count);
    vec::Muls(spare_, spare_, -1, count);
    vec::Adds(spare_, spare_, static_cast<int32_t>(Least(top, INT32_MAX - 1)), count);
    IfNegative(spare_, count);
  }

  GNN_INLINE void IfBelow(const IndexTile &values, const IndexTile &bounds, int32_t count) {
    vec::Sub(spare_, values, bounds, count);
    IfNegative(spare_, count);
  }

  GNN_INLINE bool IsRaised() {
    constexpr int32_t kRepeat = vec::kRepeatLanes, kBlock = vec::kBlockLanes;
    Accumulate(Binary::kMin, least_, least_[kRepeat], {kTileEntries / kRepeat - 1, kRepeat, kRepeat});
    Accumulate(Binary::kMin, least_, least_[kBlock], {kRepeat / kBlock - 1, kBlock, kBlock});
    const ScalarScope scalar;
    int32_t signs = 0;
    for (int32_t i = 0; i < kBlock; ++i) signs |= least_.GetValue(i);
    return signs < 0;
  }

 private:
  IndexTile least_, spare_;
};

// counts = how many of the first `length` of `table` are below `values`, by bisecting for all of them at once. The
// table must go on with none that is below, up to one short of the next power of two.
GNN_INLINE void Bisect(const IndexTile &counts, const IndexTile &table, int32_t length, const IndexTile &values,
                       const IndexTile &probe, int32_t count) {
  constexpr int32_t kBytes = sizeof(int32_t);
  int32_t step = 1;
  while (step <= length) step *= 2;
  Fill(counts, 0, count);
  while ((step /= 2) > 0) {
    vec::Gather(probe, table, As<uint32_t>(counts), static_cast<uint32_t>((step - 1) * kBytes),
                static_cast<uint32_t>(count));
    vec::Sub(probe, values, probe, count);
    vec::Maxs(probe, probe, 0, count);
    vec::Mins(probe, probe, 1, count);
    vec::Muls(probe, probe, step * kBytes, count);
    vec::Add(counts, counts, probe, count);
  }
  vec::ShiftRight(counts, counts, 2, count);
}

GNN_INLINE int32_t TileAt(int64_t at, int64_t end) { return static_cast<int32_t>(Least(kTileEntries, end - at)); }

}  // namespace gnn::ascend
