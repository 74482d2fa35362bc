#pragma once

#include "kernel/ascend/device/convert.h"
#include "kernel/ascend/device/gather.h"
#include "kernel/ascend/device/row_list.h"
#include "kernel/ascend/device/saturation.h"

namespace gnn::ascend {

// The part of a matrix's rows that a tile holds, and the distance between rows in the tile.
struct Columns {
  int64_t lane, first;
  int32_t width, pitch;
};

// Unit `lane * column_tiles + tile` of a problem with rows of `features`.
GNN_INLINE Columns ColumnsOf(const TilePlan &plan, int64_t features, int64_t unit) {
  const int64_t first = unit % plan.column_tiles * plan.width;
  return {unit / plan.column_tiles, first, static_cast<int32_t>(Least(plan.width, features - first)), plan.pitch};
}

// The rows that `index`, of `length` entries, names at `items`; the items themselves when it is absent.
struct Picks {
  IndexArray index;
  int64_t length;
  Range items;
  int32_t gatherer;
};

// The buffers of a TilePlan, and the only way that rows travel between them and global memory. Copies go through
// double-buffered queues, so those of the next tile overlap the arithmetic on this one. Lanes of a tile between
// `width` and `pitch` hold garbage, which is computed on and never stored.
class Tiles {
 public:
  GNN_INLINE Tiles(TPipe &pipe, const TilePlan &plan) {
    pipe.InitBuffer(in_, kQueueBuffers, plan.queue_bytes);
    pipe.InitBuffer(out_, kQueueBuffers, plan.queue_bytes);
    pipe.InitBuffer(mask_, plan.mask_bytes);
    for (int32_t i = 0; i < plan.tiles; ++i) pipe.InitBuffer(tiles_[i], plan.tile_bytes);
    for (int32_t i = 0; i < plan.gatherers; ++i) gatherers_[i].Init(pipe);
  }

  template <class T>
  GNN_INLINE LocalTensor<T> Get(int32_t tile) {
    return tiles_[kScratchTiles + tile].Get<T>();
  }

  // Loading or storing integers changes these.
  template <class T>
  GNN_INLINE LocalTensor<T> Scratch(int32_t tile) {
    return tiles_[tile].Get<T>();
  }

  // Loads rows and widens them to T.
  template <class T>
  __aicore__ inline void Load(const LocalTensor<T> &to, const Matrix &from, const Columns &columns,
                              const RowList &rows) {
    const int32_t count = rows.size() * columns.pitch;
    // There is no row to clamp a bad index to.
    if (from.rows == 0) return Fill(to, T{0}, count);

    const int32_t pitch_bytes = columns.pitch * static_cast<int32_t>(from.bytes);
    Bytes raw = in_.AllocTensor<uint8_t>();
    int32_t at = 0;
    for (const RowList::Run &run : rows) {
      CopyRowsIn(raw[at * pitch_bytes], from, columns, run.first, run.step == 0 ? 1 : run.count);
      at += run.count;
    }
    in_.EnQue(raw);

    raw = in_.DeQue<uint8_t>();
    at = 0;
    for (const RowList::Run &run : rows) {
      if (run.step == 0) Replicate(raw[at * pitch_bytes], run.count, pitch_bytes);
      at += run.count;
    }
    Widen(to, raw, from.dtype, count, Scratch<uint8_t>(0), Scratch<uint8_t>(1));
    in_.FreeTensor(raw);
  }

  template <class T>
  __aicore__ inline void Load(const LocalTensor<T> &to, const Matrix &from, const Columns &columns,
                              const Picks &picks) {
    const auto rows = static_cast<int32_t>(picks.items.end - picks.items.begin);
    if (from.rows == 0) return Fill(to, T{0}, rows * columns.pitch);

    const auto size = static_cast<int32_t>(from.bytes);
    Bytes raw = in_.AllocTensor<uint8_t>();
    if (picks.index.bytes == 0) {
      CopyRowsIn(raw, from, columns, picks.items.begin, rows);
    } else {
      const Table table{Address(from, columns, 0), from.rows, RowBytes(from), columns.width * size,
                        columns.pitch * size};
      gatherers_[picks.gatherer].Fetch(raw, table, picks.index, picks.length, picks.items);
    }
    in_.EnQue(raw);
    raw = in_.DeQue<uint8_t>();
    Widen(to, raw, from.dtype, rows * columns.pitch, Scratch<uint8_t>(0), Scratch<uint8_t>(1));
    in_.FreeTensor(raw);
  }

  // Narrows rows to the matrix's dtype and stores them. No row may repeat.
  template <class T>
  __aicore__ inline void Store(const Matrix &to, const Columns &columns, const RowList &rows,
                               const LocalTensor<T> &from) {
    Bytes raw = out_.AllocTensor<uint8_t>();
    Narrow(raw, from, to.dtype, rows.size() * columns.pitch, Scratch<uint8_t>(0), Scratch<uint8_t>(1));
    out_.EnQue(raw);

    raw = out_.DeQue<uint8_t>();
    const int32_t pitch_bytes = columns.pitch * static_cast<int32_t>(to.bytes);
    int32_t at = 0;
    for (const RowList::Run &run : rows) {
      for (int32_t done = 0; done < run.count; done += RowsPerCopy(to)) {
        AscendC::DataCopyPad(Global<uint8_t>(Address(to, columns, run.first + done)), raw[(at + done) * pitch_bytes],
                             Describe(to, columns, run.count - done, false));
      }
      at += run.count;
    }
    out_.FreeTensor(raw);
  }

  // to = a == b ? yes : no, or another comparison for floats. T and U have one size. A NaN compares false.
  template <AscendC::CMPMODE kMode = AscendC::CMPMODE::EQ, class T, class U>
  __aicore__ inline void Choose(const LocalTensor<U> &to, const LocalTensor<T> &a, const LocalTensor<T> &b,
                                const LocalTensor<U> &yes, const LocalTensor<U> &no, const Extent &extent) {
    if constexpr (kIsScalar<T>) {
      const ScalarScope scalar;
      for (const int32_t i : extent) to.SetValue(i, (a.GetValue(i) == b.GetValue(i) ? yes : no).GetValue(i));
    } else {
      const int32_t count = extent.Count();
      const Bytes mask = mask_.Get<uint8_t>();
      constexpr AscendC::SELMODE kTensors = AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE;
      vec::Compare(mask, a, b, kMode, Align(count, kCompareLanes));
      if constexpr (kSame<U, int32_t>) {
        // The 910B selects only floats, and that moves bits.
        vec::Select(As<float>(to), mask, As<float>(yes), As<float>(no), kTensors, count);
      } else {
        vec::Select(to, mask, yes, no, kTensors, count);
      }
    }
  }

  // to = a == key ? value : to. It changes both scratch tiles.
  GNN_INLINE void Overrule(const LocalTensor<float> &to, const LocalTensor<float> &a, float key, float value,
                           int32_t count) {
    Fill(Scratch<float>(0), key, count);
    Fill(Scratch<float>(1), value, count);
    Choose(to, a, Scratch<float>(0), Scratch<float>(1), to, Extent::Flat(count));
  }

 private:
  GNN_INLINE static int64_t RowBytes(const Matrix &matrix) { return matrix.groups * matrix.features * matrix.bytes; }

  // The gap between the rows of one copy has 32 bits on the 910B.
  GNN_INLINE static int32_t RowsPerCopy(const Matrix &matrix) { return RowBytes(matrix) <= UINT32_MAX ? kMaxRows : 1; }

  GNN_INLINE static uint64_t Address(const Matrix &matrix, const Columns &columns, int64_t row) {
    const int64_t outer = columns.lane / matrix.groups, group = columns.lane % matrix.groups;
    return matrix.address + (outer * matrix.rows + row) * RowBytes(matrix) +
           (group * matrix.features + columns.first) * matrix.bytes;
  }

  // Zeros fill the last block of each row.
  GNN_INLINE static void CopyRowsIn(const Bytes &to, const Matrix &from, const Columns &columns, int64_t first,
                                    int32_t rows) {
    const auto size = static_cast<int32_t>(from.bytes), bytes = columns.width * size;
    const AscendC::DataCopyPadExtParams<uint8_t> zeros{true, 0, static_cast<uint8_t>(Align(bytes, kBlockBytes) - bytes),
                                                       0};
    for (int32_t done = 0; done < rows; done += RowsPerCopy(from)) {
      AscendC::DataCopyPad(to[done * columns.pitch * size], Global<uint8_t>(Address(from, columns, first + done)),
                           Describe(from, columns, rows - done, true), zeros);
    }
  }

  GNN_INLINE static AscendC::DataCopyExtParams Describe(const Matrix &matrix, const Columns &columns, int32_t rows,
                                                        bool inward) {
    rows = static_cast<int32_t>(Least(rows, RowsPerCopy(matrix)));
    const uint32_t bytes = columns.width * matrix.bytes, pitch_bytes = columns.pitch * matrix.bytes;
    if (rows == 1 || (bytes == pitch_bytes && bytes == RowBytes(matrix))) return {1, rows * bytes, 0, 0, 0};
    const uint32_t global_gap = RowBytes(matrix) - bytes, local_gap = (pitch_bytes - bytes) / kBlockBytes;
    return {static_cast<uint16_t>(rows), bytes, inward ? global_gap : local_gap, inward ? local_gap : global_gap, 0};
  }

  NoSaturation no_saturation_;
  AscendC::TQue<TPosition::VECIN, 1> in_;
  AscendC::TQue<TPosition::VECOUT, 1> out_;
  AscendC::TBuf<TPosition::VECCALC> mask_;
  AscendC::TBuf<TPosition::VECCALC> tiles_[kMaxTiles];
  RowGatherer gatherers_[kMaxGatherers];
};

}  // namespace gnn::ascend
