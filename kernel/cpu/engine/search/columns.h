// Points as a search reads them: scaled, with an array for each dimension.
#pragma once

#include <algorithm>
#include <limits>

#include "kernel/cpu/engine/search/block.h"
#include "kernel/cpu/runtime/buffer.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu::GNN_ISA {

// Memory that is kept from one cloud or query to the next.
template <class T>
class Scratch {
 public:
  // Keeps the first `kept` elements.
  GNN_INLINE T *Reserve(int64_t count, int64_t kept = 0) {
    if (count > capacity_) Grow(count, kept);
    return get();
  }
  GNN_INLINE T *get() const { return buffer_.get(); }
  GNN_INLINE T &operator[](int64_t i) const { return buffer_[i]; }

 private:
  __attribute__((noinline)) void Grow(int64_t count, int64_t kept) {
    capacity_ = std::max(count, 2 * capacity_);
    Buffer<T> larger(capacity_);
    std::copy_n(get(), kept, larger.get());
    buffer_ = std::move(larger);
  }

  Buffer<T> buffer_;
  int64_t capacity_ = 0;
};

// A block of NaNs follows the last point, so that what is past the end is never near anything.
template <class T>
class Columns {
 public:
  // Makes room, and pads. The caller sets the first `count` of the ids and of each column.
  void Resize(int64_t count, int64_t dims) {
    count_ = count, dims_ = dims;
    // Odd, or the columns would compete for the same sets of the cache.
    stride_ = ((BlocksOf(count) + 1) | 1) * kBlock;
    values_.Reserve(stride_ * dims);
    ids_.Reserve(stride_);
    Pad();
  }

  // Takes the rows `ids`, or with a null pointer those from `first` on.
  void Load(const T *rows, int64_t dims, double scale, int64_t first, const int32_t *ids, int64_t count) {
    Resize(count, dims);
    ParallelRanges(BlocksOf(count), kBlock * dims * 4 * sizeof(T), [&](int64_t begin, int64_t end) {
      for (int64_t at = begin * kBlock; at < end * kBlock; at += kBlock) {
        const int64_t stop = std::min(at + kBlock, count);
        for (int64_t i = at; i < stop; ++i) ids_[i] = ids ? ids[i] : static_cast<int32_t>(first + i);
        for (int64_t d = 0; d < dims; ++d) {
          for (int64_t i = at; i < stop; ++i) column(d)[i] = static_cast<T>(rows[ids_[i] * dims + d] * scale);
        }
      }
    });
  }

  // Takes the `count` points of `all` whose number is not negative, and keeps only those numbers.
  void Filter(const Columns &all, int64_t count, int32_t *numbers) {
    Resize(count, all.dims());
    const auto pack = [&](const auto *from, auto *to) {
      using Values = Block<std::remove_pointer_t<decltype(to)>>;
      for (int64_t i = 0; i < all.count(); i += kBlock) {
        const Mask mask = Block<int32_t>::Load(numbers + i).Above(-1) & FirstOf(all.count() - i);
        Values::Load(from + i).Pack(to, mask);
        to += CountOf(mask);
      }
    };
    for (int64_t d = 0; d < dims_; ++d) pack(all.column(d), column(d));
    pack(all.ids(), ids());
    pack(numbers, numbers);
    Pad();
  }

  GNN_INLINE int64_t count() const { return count_; }
  GNN_INLINE int64_t dims() const { return dims_; }
  GNN_INLINE int64_t stride() const { return stride_; }
  GNN_INLINE T *column(int64_t d) const { return values_.get() + d * stride_; }
  GNN_INLINE int32_t *ids() const { return ids_.get(); }

 private:
  void Pad() {
    const auto nothing = Block<T>::All(std::numeric_limits<T>::quiet_NaN());
    for (const int64_t at : {count_, BlocksOf(count_) * kBlock}) {
      for (int64_t d = 0; d < dims_; ++d) nothing.Store(column(d) + at);
      Block<int32_t>::All(std::numeric_limits<int32_t>::max()).Store(ids() + at);
    }
  }

  Scratch<T> values_;
  Scratch<int32_t> ids_;
  int64_t count_ = 0, dims_ = 0, stride_ = 0;
};

}  // namespace gnn::cpu::GNN_ISA
