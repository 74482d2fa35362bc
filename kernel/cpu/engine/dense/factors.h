// The two factors of a matrix product, as its inner loops read them.
#pragma once

#include <algorithm>

#include "kernel/cpu/engine/rows/copy.h"
#include "kernel/cpu/engine/tuning.h"
#include "kernel/cpu/runtime/buffer.h"

namespace gnn::cpu::GNN_ISA {

constexpr int kPanelVectors = ProductVectors(kIsa);
template <class A>
constexpr int64_t kPanel = kPanelVectors * kLanes<A>;

template <class A>
constexpr int64_t VectorsIn(int64_t width) {
  return (width + kLanes<A> - 1) / kLanes<A>;
}

// Element (i, k) is data[i * row_step + k * depth_step].
template <class A>
struct Left {
  const A *data;
  int64_t rows, depth, row_step, depth_step;
};

// Panels of kPanelVectors side by side. A row's last vector may run past it.
template <class A>
struct Right {
  const A *data;
  int64_t vectors, depth_step, panel_step;
  // Whether it is known to hold no infinity and no NaN, so that a zero times it can be left out.
  bool is_finite;

  // That vector of row 0.
  GNN_INLINE const A *Column(int64_t vector) const {
    return data + vector / kPanelVectors * panel_step + vector % kPanelVectors * kLanes<A>;
  }
};

// Brings rows of an argument into the form of a right factor, of at most `depth` rows of `width`.
template <class A>
class RightReader {
 public:
  RightReader(int64_t depth, int64_t width, bool is_transposed);
  // For a left factor of `uses` rows. With `is_shared`, all threads help.
  Right<A> Read(const Matrix &matrix, Rows rows, int64_t depth, int64_t uses, bool is_shared = false) const;

 private:
  bool Pack(const A *from, int64_t depth, int64_t begin, int64_t end) const;

  const int64_t width_, step_;
  const bool is_transposed_;
  const Buffer<A> widened_, panels_;
};

}  // namespace gnn::cpu::GNN_ISA
