#pragma once

#include "kernel/ascend/device/tiles.h"

namespace gnn::ascend {

// Spreads rows with a column per head over the columns of a tile, where each head spans `span` columns.
//
// Heads that are whole blocks are spread by Brcb. Others need Gather for each column, which is thirteen times slower.
class Heads {
 public:
  // `table` is a tile for its own use. It is not used when `span` is 1.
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

    const bool is_regular = span % vec::kBlockLanes == 0 && first_ % span == 0 && pitch_ % span == 0;
    run_ = heads == 1 ? pitch_ : is_regular ? static_cast<int32_t>(span) : 1;
    if (run_ > vec::kMostStride * vec::kBlockLanes) run_ = 1;
    const int32_t runs = pitch_ / run_;
    room_ = Align(rows * runs, vec::kBlockLanes);
    if (IsDense()) return;

    constexpr int32_t kBytes = sizeof(float);
    // Doubling needs a start of whole blocks.
    const auto first_rows = static_cast<int32_t>(Least(runs % vec::kBlockLanes == 0 ? 1 : vec::kBlockLanes, rows));
    {
      const ScalarScope scalar;
      for (int32_t i = 0; i < runs; ++i) {
        const auto head = static_cast<int32_t>(Least((first_ + i * run_) / span - first_head, heads - 1));
        for (int32_t row = 0; row < first_rows; ++row)
          table.SetValue(row * runs + i, (row * compact_.pitch + head) * kBytes);
      }
    }
    for (int32_t done = first_rows; done < rows; done *= 2) {
      const int32_t count = static_cast<int32_t>(Least(done, rows - done)) * runs;
      vec::Adds(table[done * runs], table, done * compact_.pitch * kBytes, count);
    }
  }

  // How to load the heads that the tile's columns belong to.
  GNN_INLINE const Columns &compact() const { return compact_; }

  GNN_INLINE void Expand(const LocalTensor<float> &to, const LocalTensor<float> &from, int32_t rows) const {
    if (span_ == 1) return Copy(to, from, rows * pitch_);
    const int32_t count = rows * (pitch_ / run_);
    const LocalTensor<float> values = run_ == 1 ? to : IsDense() ? from : As<float>(table_)[room_];
    if (!IsDense()) vec::Gather(values, from, As<uint32_t>(table_), 0u, static_cast<uint32_t>(count));
    if (run_ > 1) Broadcast(to, values, As<float>(table_)[2 * room_], count, run_);
  }

 private:
  // Whether the compact rows are already one value for each run, with no gaps.
  GNN_INLINE bool IsDense() const { return run_ > 1 && compact_.pitch * run_ == pitch_; }

  Columns compact_ = {};
  int64_t first_ = 0, span_ = 1;
  int32_t pitch_ = 0;
  // The columns that one value fills, and the room for one value of each run of a tile.
  int32_t run_ = 1, room_ = 0;
  // Gather's offsets, then the values, then their blocks.
  LocalTensor<int32_t> table_;
};

}  // namespace gnn::ascend
