// The opposite of reducing a tile: one row for each run, repeated over its positions.
#pragma once

#include "kernel/cpu/engine/index/tiles.h"
#include "kernel/cpu/simd/convert.h"

namespace gnn::cpu::GNN_ISA {

// `rows` is a Buffer of [runs, row_bytes], and `out` one of [positions, row_bytes].
void Spread(const Tile &tile, const void *rows, int64_t row_bytes, void *out);

// body(i) for i = 0, kLanes<A>, ... below `count`. The last vector may run into a Buffer's slack.
template <class A, class Body>
GNN_INLINE void ForEachVector(int64_t count, Body body) {
  for (int64_t i = 0; i < count; i += kLanes<A>) body(i);
}

// ForEachVector over [positions, width], calling body(i, vector) with the matching elements of `by_run`, a Buffer of
// [runs, width]. `spare` is one of [positions, width].
template <class A, class Body>
GNN_INLINE void ForEachVector(const Tile &tile, const A *by_run, int64_t width, A *spare, Body body) {
  if (width % kLanes<A> != 0) {
    Spread(tile, by_run, width * sizeof(A), spare);
    return ForEachVector<A>(tile.Positions() * width, [=](int64_t i) GNN_LAMBDA { body(i, Load(spare + i)); });
  }
  for (int64_t run = 0, i = 0; run < tile.runs; ++run, by_run += width) {
    for (const int64_t end = tile.bounds[run + 1] * width; i < end;) {
      for (int64_t column = 0; column < width; column += kLanes<A>, i += kLanes<A>) body(i, Load(by_run + column));
    }
  }
}

// Divides each row of `values`, a Buffer of [rows, width], by count_of(row), or by 1 if that is 0.
template <class A, class CountOf>
void DivideRows(int64_t rows, int64_t width, A *values, CountOf count_of) {
  const auto divisor = [=](int64_t row) { return static_cast<A>(count_of(row) > 0 ? count_of(row) : 1); };
  bool done = false;
  Unroll<3>([&](auto i) {
    constexpr int kWidth = 1 << i;
    if (width != kWidth) return;
    done = true;
    for (int64_t row = 0; row < rows; ++row) {
      const A by = divisor(row);
      Unroll<kWidth>([&](auto column) GNN_LAMBDA { values[row * kWidth + column] /= by; });
    }
  });
  if (done) return;
  const int64_t whole = width / kLanes<A> * kLanes<A>;
  for (int64_t row = 0; row < rows; ++row, values += width) {
    const A by = divisor(row);
    for (int64_t column = 0; column < whole; column += kLanes<A>) Store(values + column, Load(values + column) / by);
    if (whole < width) StoreFirst(values + whole, Load(values + whole) / by, width - whole);
  }
}

// DivideRows by the lengths that `bounds` gives.
template <class A, class I>
void DivideByLength(const I *bounds, int64_t runs, int64_t width, A *values) {
  DivideRows(runs, width, values, [=](int64_t run) { return bounds[run + 1] - bounds[run]; });
}

}  // namespace gnn::cpu::GNN_ISA
