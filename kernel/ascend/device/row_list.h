#pragma once

#include "kernel/ascend/device/indices.h"

namespace gnn::ascend {

// The rows of a matrix that fill a tile, in order, kept as runs because one copy moves a whole run.
class RowList {
 public:
  struct Run {
    int64_t first;
    int32_t count;
    int32_t step;  // 1 for consecutive rows, 0 for one row repeated
  };

  GNN_INLINE RowList() {}

  GNN_INLINE void Clear() { runs_ = size_ = 0; }
  GNN_INLINE int32_t size() const { return size_; }
  GNN_INLINE const Run *begin() const { return run_; }
  GNN_INLINE const Run *end() const { return run_ + runs_; }

  GNN_INLINE void Append(int64_t first, int64_t count, int32_t step) {
    run_[runs_++] = {first, static_cast<int32_t>(count), step};
    size_ += static_cast<int32_t>(count);
  }

  GNN_INLINE void Push(int64_t row) {
    if (runs_ > 0) {
      Run &last = run_[runs_ - 1];
      if (last.count == 1 && row == last.first) last.step = 0;
      if (row == last.first + last.count * last.step) {
        ++last.count;
        ++size_;
        return;
      }
    }
    Append(row, 1, 1);
  }

  GNN_INLINE RowList &Set(const Range &rows) {
    Clear();
    Append(rows.begin, rows.end - rows.begin, 1);
    return *this;
  }

  // The rows, of `rows`, that `index` names at `items`; the items themselves when it is absent.
  GNN_INLINE RowList &Set(const Range &items, const IndexArray &index, int64_t rows) {
    if (index.bytes == 0) return Set(items);
    Clear();
    for (int64_t item = items.begin; item < items.end; ++item) Push(Clamp(Read(index, item), rows - 1));
    return *this;
  }

 private:
  Run run_[kMaxRows];
  int32_t runs_ = 0, size_ = 0;
};

}  // namespace gnn::ascend
