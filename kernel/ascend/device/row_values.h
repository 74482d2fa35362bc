// Tiles whose rows each hold one number that follows from a RowList.
#pragma once

#include "kernel/ascend/device/row_list.h"
#include "kernel/ascend/device/vector.h"

namespace gnn::ascend {

// The row's number.
template <class T>
GNN_INLINE void FillRowNumbers(const LocalTensor<T> &tile, const RowList &rows, int32_t pitch) {
  int32_t at = 0;
  for (const RowList::Run &run : rows) {
    const LocalTensor<T> first = tile[at * pitch];
    if constexpr (kIsScalar<T>) {
      for (int32_t i = 0; i < run.count; ++i) Fill(first[i * pitch], run.first + i * run.step, pitch);
    } else {
      Fill(first, static_cast<T>(run.first), pitch);
      for (int32_t done = 1; done < run.count; done *= 2) {
        const int32_t count = static_cast<int32_t>(Least(done, run.count - done)) * pitch;
        vec::Adds(first[done * pitch], first, static_cast<T>(done * run.step), count);
      }
    }
    at += run.count;
  }
}

// Zeroes the rows of `items` at which `index` is negative, a run at a time.
template <class T>
GNN_INLINE void ZeroPadding(const LocalTensor<T> &tile, const Range &items, const IndexArray &index, int32_t pitch) {
  for (int64_t at = items.begin; at < items.end; ++at) {
    const int64_t first = at;
    while (at < items.end && Read(index, at) < 0) ++at;
    if (at == first) continue;
    Fill(tile[static_cast<int32_t>(first - items.begin) * pitch], T{0}, static_cast<int32_t>(at - first) * pitch);
  }
}

// The size of the segment with the row's number, and at least 1.
GNN_INLINE void FillSizes(const LocalTensor<float> &tile, const Offsets &offsets, const RowList &rows, int32_t pitch) {
  int32_t at = 0;
  for (const RowList::Run &run : rows) {
    const int32_t alike = run.step == 0 ? run.count : 1;
    for (int32_t i = 0; i < run.count; i += alike) {
      const int64_t size = offsets.count() > 0 ? Greatest(offsets.SizeOf(run.first + i), 1) : 1;
      Fill(tile[(at + i) * pitch], static_cast<float>(size), alike * pitch);
    }
    at += run.count;
  }
}

}  // namespace gnn::ascend
