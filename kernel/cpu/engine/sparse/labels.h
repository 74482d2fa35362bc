// B's columns as numbers that are small enough to index a table.
#pragma once

#include <limits>

#include "kernel/common/error.h"
#include "kernel/cpu/engine/order/keyed.h"
#include "kernel/cpu/engine/sparse/factors.h"

namespace gnn::cpu::GNN_ISA {

// A column's label is itself or, where columns far outnumber entries, its rank among those that occur.
class Labels {
 public:
  Labels(const std::string &caller, const Factors &factors, int64_t num_cols) : width_(num_cols) {
    const Indices &columns = factors.b_columns;
    const int64_t begin = factors.b_offsets[0], count = factors.b_offsets[factors.inner] - begin;
    const bool is_ranked = num_cols > std::min(4 * count + 4096, kMostLabels);
    if (is_ranked || columns.wide) own_ = Buffer<int32_t>(columns.count);
    labels_ = is_ranked || columns.wide ? own_.get() : static_cast<int32_t *>(columns.data);
    if (is_ranked) {
      Rank(caller, columns, begin, count);
    } else if (columns.wide) {
      ParallelRanges(count, 12, [&](int64_t first, int64_t last) {
        std::copy_n(static_cast<int64_t *>(columns.data) + begin + first, last - first, labels_ + begin + first);
      });
    }
  }

  // One for each entry of B.
  const int32_t *get() const { return labels_; }
  // Labels are below this.
  int64_t width() const { return width_; }

  GNN_INLINE void WriteColumns(const int32_t *labels, int64_t count, const Indices &out, int64_t first) const {
    out.Visit([&](auto *to) GNN_LAMBDA {
      if (const int64_t *const columns = columns_.get()) {
        for (int64_t i = 0; i < count; ++i) to[first + i] = columns[labels[i]];
      } else {
        for (int64_t i = 0; i < count; ++i) to[first + i] = labels[i];
      }
    });
  }

 private:
  static constexpr int64_t kMostLabels = std::numeric_limits<int32_t>::max();

  void Rank(const std::string &caller, const Indices &columns, int64_t begin, int64_t count) {
    const Buffer<Keyed<int64_t>> memory(2 * count);
    Keyed<int64_t> *items = memory.get(), *spare = items + count;
    for (int64_t i = 0; i < count; ++i) items[i] = {columns[begin + i], begin + i};
    SortByKey(items, spare, count);
    columns_ = Buffer<int64_t>(count);
    width_ = 0;
    for (int64_t i = 0; i < count; ++i) {
      width_ += i == 0 || items[i].key != items[i - 1].key;
      columns_[width_ - 1] = items[i].key;
      labels_[items[i].at] = static_cast<int32_t>(width_ - 1);
    }
    if (width_ > kMostLabels) FailValue(caller, "indices_b has ", width_, " distinct columns, more than ", kMostLabels);
  }

  int64_t width_;
  Buffer<int32_t> own_;
  int32_t *labels_;
  Buffer<int64_t> columns_;
};

}  // namespace gnn::cpu::GNN_ISA
