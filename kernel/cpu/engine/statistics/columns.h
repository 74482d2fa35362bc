// Statistics of each column of a matrix, over the rows that a mask keeps.
#pragma once

#include <algorithm>
#include <vector>

#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/simd/convert.h"

namespace gnn::cpu::GNN_ISA {

template <class T>
struct MaskedRows {
  MaskedRows(const Array &matrix, const OptionalArray &flags)
      : x(matrix.As<T>()),
        mask(flags ? flags->As<uint8_t>() : nullptr),
        rows(matrix.shape[0]),
        width(matrix.shape[1]) {}

  bool IsReal(int64_t row) const { return mask == nullptr || mask[row] != 0; }

  // Calls body(offset) for each real row, and fills the others of `out` with zeros.
  template <class Body>
  void Write(T *out, int arrays, const Body &body) const {
    ParallelRanges(rows, arrays * width * sizeof(T), [&](int64_t begin, int64_t end) {
      for (int64_t row = begin; row < end; ++row) {
        IsReal(row) ? body(row * width) : std::fill(out + row * width, out + (row + 1) * width, T{});
      }
    });
  }

  const T *x;
  const uint8_t *mask;
  int64_t rows, width;
};

// `squares` is the sum of (x - mean)^2, `grads` that of grad, and `products` that of grad * (x - mean).
struct Columns {
  int64_t count = 0;
  std::vector<double> mean, squares, grads, products;
};

namespace columns {

// Summed in T about their own centre, so that nothing cancels, while they are in the cache.
constexpr int64_t kBlockRows = 128;
enum Sum { kCentre, kDeviations, kSquares, kGrads, kProducts, kSums };

// One vector of columns at a time, whose sums stay in registers. Lanes past the width are dropped.
template <class T, bool kHasGrad>
int64_t SumBlock(const MaskedRows<T> &in, const T *grad, int64_t first, T *sums) {
  int64_t offsets[kBlockRows], count = 0;
  for (int64_t row = first; row < std::min(first + kBlockRows, in.rows); ++row) {
    if (in.IsReal(row)) offsets[count++] = row * in.width;
  }
  const int64_t size = in.rows * in.width;
  for (int64_t column = 0; column < in.width; column += kLanes<T>) {
    const auto load = [&](const T *from, int64_t i)
                          GNN_LAMBDA { return LoadBefore(from + offsets[i] + column, from + size); };
    Vec<T> centre{}, deviations{}, squares{}, grads{}, products{};
    for (int64_t i = 0; i < count; ++i) centre += load(in.x, i);
    centre /= static_cast<T>(std::max<int64_t>(count, 1));
    for (int64_t i = 0; i < count; ++i) {
      const Vec<T> deviation = load(in.x, i) - centre;
      deviations += deviation;
      squares += deviation * deviation;
      if constexpr (kHasGrad) {
        const Vec<T> given = load(grad, i);
        grads += given;
        products += given * deviation;
      }
    }
    T *to = sums + column;
    for (const Vec<T> &sum : {centre, deviations, squares, grads, products}) {
      StoreFirst(to, sum, std::min<int64_t>(kLanes<T>, in.width - column));
      to += in.width;
    }
  }
  return count;
}

}  // namespace columns

// One pass over memory. Blocks are merged in order, in double, so the bits do not depend on the threads.
// With `given_mean`, deviations are taken from it.
template <bool kHasGrad, class T>
Columns SumColumns(const MaskedRows<T> &in, const T *grad = nullptr, const T *given_mean = nullptr) {
  using namespace columns;
  const int64_t width = in.width, blocks = (in.rows + kBlockRows - 1) / kBlockRows;
  const Buffer<T> sums(blocks * kSums * width);
  const Buffer<int64_t> counts(blocks);
  ParallelRanges(blocks, (1 + kHasGrad) * kBlockRows * width * sizeof(T), [&](int64_t begin, int64_t end) {
    for (int64_t block = begin; block < end; ++block) {
      counts[block] = SumBlock<T, kHasGrad>(in, grad, block * kBlockRows, &sums[block * kSums * width]);
    }
  });
  const auto part = [&](int64_t block, Sum sum, int64_t j) -> double {
    return sums[(block * kSums + sum) * width + j];
  };

  const std::vector<double> zeros(width);
  Columns all{0, zeros, zeros, zeros, zeros};
  for (int64_t block = 0; block < blocks; ++block) {
    const double count = counts[block];
    all.count += counts[block];
    for (int64_t j = 0; j < width; ++j) all.mean[j] += count * part(block, kCentre, j) + part(block, kDeviations, j);
  }
  for (int64_t j = 0; j < width; ++j) {
    all.mean[j] = given_mean ? given_mean[j] : all.mean[j] / std::max<int64_t>(all.count, 1);
  }
  for (int64_t block = 0; block < blocks; ++block) {
    const double count = counts[block];
    for (int64_t j = 0; j < width; ++j) {
      const double shift = part(block, kCentre, j) - all.mean[j];
      all.squares[j] += part(block, kSquares, j) + shift * (2 * part(block, kDeviations, j) + count * shift);
      all.grads[j] += part(block, kGrads, j);
      all.products[j] += part(block, kProducts, j) + shift * part(block, kGrads, j);
    }
  }
  for (double &squares : all.squares) squares = std::max(squares, 0.0);
  return all;
}

}  // namespace gnn::cpu::GNN_ISA
