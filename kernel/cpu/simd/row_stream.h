// Writing consecutive rows from registers to memory, past the cache. That takes aligned vectors, so each store joins
// the end of one register to the start of the next.
#pragma once

#include "kernel/cpu/simd/convert.h"

namespace gnn::cpu::GNN_ISA {

// For rows of at least a vector, from an address that is aligned to an element.
class RowStream {
 public:
  RowStream(float *first, int64_t width) : first_(first), next_(first), width_(width) {}

  // The last vector holds the row's last columns, and so may overlap the one before it.
  template <int kVectors>
  GNN_INLINE void Append(const Vec<float> (&row)[kVectors]) {
    const int64_t held = Held(), rest = width_ - (kVectors - 1) * kLanes<float>;
    const auto from = Iota<int32_t>() + static_cast<int32_t>(kLanes<float> - held);
    Unroll<kVectors>([&](auto j) GNN_LAMBDA {
      const Vec<float> before = std::exchange(last_, row[j]), part = j + 1 < kVectors ? row[j] : Last(rest);
      if (j == 0 && next_ == first_) return StoreFirst(next_, part, kLanes<float> - held);
      if (j + 1 < kVectors || held + rest >= kLanes<float>)
        StoreStreaming(next_ + j * kLanes<float> - held, Permute(before, part, from));
    });
    next_ += width_;
  }

  // Writes what is left, after at least one row.
  GNN_INLINE void Close() { StoreFirst(next_ - Held(), Last(Held()), Held()); }

 private:
  // How many of the last columns wait for the rest of their aligned vector.
  int64_t Held() const { return reinterpret_cast<uintptr_t>(next_) % kVectorBytes / sizeof(float); }
  // The last `count` columns, in the first lanes.
  GNN_INLINE Vec<float> Last(int64_t count) const {
    return Permute(last_, (Iota<int32_t>() - static_cast<int32_t>(count)) & (kLanes<float> - 1));
  }

  float *const first_, *next_;
  const int64_t width_;
  Vec<float> last_{};
};

}  // namespace gnn::cpu::GNN_ISA
