// Writing consecutive rows from registers to memory, past the cache. That takes aligned stores, so each one joins the
// end of one register to the start of the next.
#pragma once

#include "kernel/cpu/simd/convert.h"

namespace gnn::cpu::GNN_ISA {

// For rows of at least a vector, from an address that is aligned to an element.
template <class T>
class RowStream {
  using A = Acc<T>;
  static constexpr int64_t kCount = kLanes<A>;

 public:
  RowStream(T *first, int64_t width) : first_(first), next_(first), width_(width) {}

  // The last vector holds the row's last columns, and so may overlap the one before it.
  template <int kVectors>
  GNN_INLINE void Append(const Vec<A> (&row)[kVectors]) {
    const int64_t held = Held(), rest = width_ - (kVectors - 1) * kCount;
    const auto from = Iota<Int<A>>() + static_cast<Int<A>>(kCount - held);
    Unroll<kVectors>([&](auto j) GNN_LAMBDA {
      const Vec<A> before = std::exchange(last_, row[j]), part = j + 1 < kVectors ? row[j] : Last(rest);
      if (j == 0 && __builtin_expect(next_ == first_, false)) return StorePart(next_, part, kCount - held);
      if (j + 1 < kVectors || held + rest >= kCount)
        StoreStreaming(next_ + j * kCount - held, ToStored<T>(Permute(before, part, from)));
    });
    next_ += width_;
  }

  // Append for a row in memory, where only the store that joins it to the last needs a shuffle. The first row is
  // apart, so that the loop over the others has no call to spill its registers around.
  template <bool kIsFirst>
  GNN_INLINE void Copy(const T *row) {
    const int64_t held = Held();
    const auto from = Iota<Int<A>>() + static_cast<Int<A>>(kCount - held);
    kIsFirst ? StorePart(next_, Load(row), kCount - held)
             : StoreStreaming(next_ - held, ToStored<T>(Permute(last_, Load(row), from)));
    for (int64_t i = kCount - held; i + kCount <= width_; i += kCount)
      StoreStreaming(next_ + i, LoadAs<Stored<T>>(row + i));
    last_ = Load(row + width_ - kCount);
    next_ += width_;
  }

  // Writes what is left, after at least one row.
  GNN_INLINE void Close() { StorePart(next_ - Held(), Last(Held()), Held()); }

 private:
  // How many of the last columns wait for the rest of their aligned store.
  int64_t Held() const { return reinterpret_cast<uintptr_t>(next_) % sizeof(Stored<T>) / sizeof(T); }
  // The last `count` columns, in the first lanes.
  GNN_INLINE Vec<A> Last(int64_t count) const {
    return Permute(last_, (Iota<Int<A>>() - static_cast<Int<A>>(count)) & (kCount - 1));
  }
  __attribute__((noinline)) static void StorePart(T *to, Vec<A> value, int64_t count) { StoreFirst(to, value, count); }

  T *const first_, *next_;
  const int64_t width_;
  Vec<A> last_{};
};

}  // namespace gnn::cpu::GNN_ISA
