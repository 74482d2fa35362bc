#pragma once

#include "kernel/ascend/device/tiles.h"

namespace gnn::ascend {

// Spreads rows with a column per head over the columns of a tile, where each head spans `span` columns.
class Heads {
 public:
  // `table` is a tile for the offsets that Gather reads. It is not used when `span` is 1.
  GNN_INLINE void Set(const Columns &columns, int64_t span, int32_t alignment, int32_t rows,
                      const LocalTensor<int32_t> &table) {
    const bool same_table = pitch_ != 0 && columns.first == first_;
    const int64_t first_head = columns.first / span;
    const int32_t heads = static_cast<int32_t>((columns.first + columns.width - 1) / span - first_head + 1);
    compact_ = span == 1 ? columns : Columns{columns.lane, first_head, heads, Align(heads, alignment)};
    first_ = columns.first;
    pitch_ = columns.pitch;
    span_ = span;
    table_ = table;
    if (span == 1 || same_table) return;

    constexpr int32_t kBytes = sizeof(float);
    {
      const ScalarScope scalar;
      for (int32_t i = 0; i < pitch_; ++i) {
        table.SetValue(i, static_cast<int32_t>(Least((first_ + i) / span - first_head, heads - 1)) * kBytes);
      }
    }
    for (int32_t done = 1; done < rows; done *= 2) {
      const int32_t count = static_cast<int32_t>(Least(done, rows - done)) * pitch_;
      vec::Adds(table[done * pitch_], table, done * compact_.pitch * kBytes, count);
    }
  }

  // How to load the heads that the tile's columns belong to.
  GNN_INLINE const Columns &compact() const { return compact_; }

  GNN_INLINE void Expand(const LocalTensor<float> &to, const LocalTensor<float> &from, int32_t rows) const {
    if (span_ == 1) return Copy(to, from, rows * pitch_);
    vec::Gather(to, from, As<uint32_t>(table_), 0u, static_cast<uint32_t>(rows * pitch_));
  }

 private:
  Columns compact_ = {};
  int64_t first_ = 0, span_ = 1;
  int32_t pitch_ = 0;
  LocalTensor<int32_t> table_;
};

}  // namespace gnn::ascend
