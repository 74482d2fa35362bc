#include "kernel/cpu/engine/dense/factors.h"

#include <atomic>

#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu::GNN_ISA {

template <class A>
RightReader<A>::RightReader(int64_t depth, int64_t width, bool is_transposed)
    : width_(width),
      step_(std::min(kPanel<A>, VectorsIn<A>(width) * kLanes<A>)),
      is_transposed_(is_transposed),
      widened_(depth * width),
      panels_((width + step_ - 1) / step_ * step_ * depth) {}

template <class A>
Right<A> RightReader<A>::Read(const Matrix &matrix, Rows rows, int64_t depth, int64_t uses, bool is_shared) const {
  // Packing a transpose reads no further than the rows.
  const bool is_as_stored = is_transposed_ && matrix.dtype == kDTypeOf<A>;
  const A *const from =
      is_as_stored ? reinterpret_cast<const A *>(matrix.Row(rows.first)) : ViewRows(matrix, rows, widened_.get());
  if (!is_transposed_ && !IsWorthPacking(width_ * sizeof(A), uses))
    return {from, VectorsIn<A>(width_), width_, kPanel<A>, false};
  std::atomic<bool> is_finite = true;
  ParallelRanges(depth, is_shared ? 4 * width_ * sizeof(A) : 0, [&](int64_t begin, int64_t end) {
    if (!Pack(from, depth, begin, end)) is_finite = false;
  });
  return {panels_.get(), VectorsIn<A>(width_), step_, step_ * depth, is_finite};
}

// Rows `begin` to `end` of each panel, padded with zeros. Returns whether they are finite.
template <class A>
bool RightReader<A>::Pack(const A *from, int64_t depth, int64_t begin, int64_t end) const {
  constexpr int64_t kAtOnce = 16;
  const int64_t width = width_, step = step_;
  Vec<Int<A>> faults{};
  for (int64_t top = begin; top < end; top += kAtOnce) {
    const int64_t rows = std::min(kAtOnce, end - top);
    for (int64_t first = 0; first < width; first += step) {
      const int64_t count = std::min(step, width - first);
      A *const to = panels_.get() + first * depth + top * step;
      for (int64_t j = 0; is_transposed_ && j < count; ++j) {
        for (int64_t k = 0; k < rows; ++k) to[k * step + j] = from[(first + j) * depth + top + k];
      }
      const A *const source = is_transposed_ ? to : from + top * width + first;
      const int64_t source_step = is_transposed_ ? step : width;
      for (int64_t j = 0; j < count; j += kLanes<A>) {
        const auto is_inside = Iota<Int<A>>() < static_cast<Int<A>>(count - j);
        for (int64_t k = 0; k < rows; ++k) {
          const Vec<A> value = is_inside ? Load(source + k * source_step + j) : Vec<A>{};
          Store(to + k * step + j, value);
          faults |= BitCast<Vec<Int<A>>>(value - value);
        }
      }
    }
  }
  return !Any(faults);
}

template class RightReader<float>;
template class RightReader<double>;

}  // namespace gnn::cpu::GNN_ISA
