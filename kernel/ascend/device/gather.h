// Fetching the rows that an index names.
#pragma once

#include "kernel/ascend/device/indices.h"
#include "kernel/ascend/device/threads.h"
#include "kernel/ascend/device/vector.h"

namespace gnn::ascend {

// `count` rows, at least one, of which `bytes` bytes are wanted. They lie `stride` bytes apart, and go `pitch` apart.
struct Table {
  uint64_t address;
  int64_t count, stride;
  int32_t bytes, pitch;
};

#if GNN_NPU_ARCH == 3510
// The threads of a row lie along x, so that neighbours read one sector.
template <class Word, class Index>
__simt_vf__ __launch_bounds__(kThreads) inline void GatherThread(GNN_UB(Word) to, GNN_GM(Word) table,
                                                                 GNN_GM(Index) index, int64_t step, int32_t rows,
                                                                 int64_t count, int64_t stride, int32_t pitch) {
  for (int32_t row = threadIdx.y; row < rows; row += blockDim.y) {
    const int64_t picked = index[row * step];
    to[row * pitch + threadIdx.x] = table[(picked >= 0 && picked < count ? picked : 0) * stride + threadIdx.x];
  }
}

template <class Word, class Index>
GNN_INLINE void GatherByThreads(const LocalTensor<uint8_t> &to, const Table &table, uint64_t index, int64_t step,
                                int32_t rows) {
  constexpr int32_t kBytes = sizeof(Word);
  const int32_t words = table.bytes / kBytes;
  asc_vf_call<GatherThread<Word, Index>>(dim3(words, static_cast<uint32_t>(Least(rows, kThreads / words))),
                                         (GNN_UB(Word))to.GetPhyAddr(), (GNN_GM(Word))table.address,
                                         (GNN_GM(Index))index, step, rows, table.count, table.stride / kBytes,
                                         table.pitch / kBytes);
}
#endif

// A bad entry names row 0. The index comes through UB, thousands of entries at a time, which spares the scalar cache.
class RowGatherer {
 public:
  GNN_INLINE void Init(TPipe &pipe) { pipe.InitBuffer(buffer_, kGathererBytes); }

  // Fetches the rows at `items` of an index of `length` entries. On the 950 the vector unit may be what writes `to`.
  __aicore__ inline void Fetch(const LocalTensor<uint8_t> &to, const Table &table, const IndexArray &index,
                               int64_t length, const Range &items) {
    const auto rows = static_cast<int32_t>(items.end - items.begin);
#if GNN_NPU_ARCH == 3510
    const uint64_t misfit = table.address | table.stride | table.bytes,
                   first = index.address + items.begin * index.step * index.bytes;
    if (table.bytes <= kMostForThreads && misfit % sizeof(uint32_t) == 0) {
      const bool is_long = misfit % sizeof(uint64_t) == 0, is_wide = index.bytes == sizeof(int64_t);
      if (is_long && is_wide) GatherByThreads<uint64_t, int64_t>(to, table, first, index.step, rows);
      if (is_long && !is_wide) GatherByThreads<uint64_t, int32_t>(to, table, first, index.step, rows);
      if (!is_long && is_wide) GatherByThreads<uint32_t, int64_t>(to, table, first, index.step, rows);
      if (!is_long && !is_wide) GatherByThreads<uint32_t, int32_t>(to, table, first, index.step, rows);
      return;
    }
#endif
    Copier copier{to, table, 0};
    if (index.step != 1) {
      for (int64_t item = items.begin; item < items.end; ++item) copier.Fetch(Read(index, item));
      return;
    }
    if (index.address != address_ || items.begin < held_.begin || items.end > held_.end)
      Hold(index, items.begin, length);
    const LocalTensor<int32_t> narrow = buffer_.Get<int32_t>();
    const LocalTensor<int64_t> wide = buffer_.Get<int64_t>();
    auto at = static_cast<int32_t>(items.begin - held_.begin);
    const int32_t end = at + rows;
    if (index.bytes == sizeof(int64_t)) {
      for (; at < end; ++at) copier.Fetch(wide.GetValue(at));
      return;
    }
    if (at % 2 == 1) copier.Fetch(narrow.GetValue(at++));
    for (; at + 1 < end; at += 2) {
      const int64_t pair = wide.GetValue(at / 2);
      copier.Fetch(static_cast<int32_t>(pair));
      copier.Fetch(pair >> 32);
    }
    if (at < end) copier.Fetch(narrow.GetValue(at));
  }

 private:
  // The vendor's embedding bag stops there too.
  static constexpr int32_t kMostForThreads = 512;

  // Holds copies of all that the loop needs, so that they can stay in registers.
  struct Copier {
    LocalTensor<uint8_t> to;
    Table table;
    int32_t at;

    GNN_INLINE void Fetch(int64_t row) {
      const int64_t safe = static_cast<uint64_t>(row) < static_cast<uint64_t>(table.count) ? row : 0;
      CopyIn(to[at], table.address + safe * table.stride, table.bytes);
      at += table.pitch;
    }
  };

  GNN_INLINE void Hold(const IndexArray &index, int64_t first, int64_t length) {
    address_ = index.address;
    held_ = {first, Least(length, first + kGathererBytes / index.bytes)};
    Sync<HardEvent::S_MTE2>();
    CopyIn(buffer_.Get<uint8_t>(), address_ + first * index.bytes,
           static_cast<int32_t>((held_.end - first) * index.bytes));
    Sync<HardEvent::MTE2_S>();
  }

  AscendC::TBuf<TPosition::VECIN> buffer_;
  uint64_t address_ = 0;
  Range held_ = {0, 0};
};

}  // namespace gnn::ascend
