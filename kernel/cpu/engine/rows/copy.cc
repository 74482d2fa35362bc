#include "kernel/cpu/engine/rows/copy.h"

#include <algorithm>
#include <vector>

#include "kernel/cpu/engine/rows/prefetch.h"
#include "kernel/cpu/engine/rows/row_stream.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// Whole cache lines are streamed; the ends, which a neighbouring call shares, are not. The stores are complete once
// the thread has passed a locked instruction, as it does when it leaves ParallelFor.
void CopyStreaming(char *to, const char *from, int64_t bytes) {
  const int64_t head = std::min<int64_t>(bytes, -reinterpret_cast<uintptr_t>(to) % kCacheLine);
  const int64_t tail = head + (bytes - head) / kCacheLine * kCacheLine;
  if (head > 0) std::memcpy(to, from, head);
  for (int64_t i = head; i < tail; i += kVectorBytes) StoreStreaming(to + i, LoadAs<Vec<float>>(from + i));
  if (tail < bytes) std::memcpy(to + tail, from + tail, bytes - tail);
}

// Calls body(copy, size), where copy(to, from) moves exactly `bytes` with no call and, for common sizes, no loop. Then
// `size` is a compile-time constant.
template <class Body>
void WithCopier(int64_t bytes, Body &&body) {
  bool done = false;
  Unroll<7>([&](auto i) {
    constexpr int64_t kSize = 1 << i;
    if (bytes != kSize) return;
    done = true;
    body([](char *to, const char *from) GNN_LAMBDA { std::memcpy(to, from, kSize); },
         std::integral_constant<int64_t, kSize>{});
  });
  if (done) return;
  if (bytes < kVectorBytes)
    return body([bytes](char *to, const char *from) GNN_LAMBDA { CopyShort(to, from, bytes); }, bytes);
  const auto copy = [last = bytes - kVectorBytes](char *to, const char *from) GNN_LAMBDA {
    for (int64_t i = 0; i < last; i += kVectorBytes) StoreAs(to + i, LoadAs<Vec<float>>(from + i));
    StoreAs(to + last, LoadAs<Vec<float>>(from + last));
  };
  body(copy, bytes);
}

// body(i, row) for each of the rows, which have `bytes`.
template <class Body>
GNN_INLINE void ForEachRow(const Matrix &matrix, Rows rows, int64_t bytes, Body body) {
  char *const data = matrix.data;
  const int64_t step = matrix.stride * matrix.element_bytes;
  const PickPrefetch prefetch(matrix, rows);
  const bool is_prefetched = rows.picks != nullptr && PrefetchesCopies(matrix.bytes, bytes);
  for (int64_t i = 0; i < rows.count; ++i) {
    if (is_prefetched) prefetch.Row(i, bytes);
    body(i, data + rows[i] * step);
  }
}

// ForEachRow for a plain copy. Many short moves can be in flight at once, if their keys are read ahead.
template <class Size, class Body>
GNN_INLINE void CopyEachRow(const Matrix &matrix, Rows rows, Size bytes, Body body) {
  if constexpr (!std::is_integral_v<Size>) {
    if constexpr (Size::value <= kMostUnprefetchedBytes) {
      if (rows.picks != nullptr && !PrefetchesCopies(matrix.bytes, bytes)) {
        char *const data = matrix.data;
        const int64_t step = matrix.stride * matrix.element_bytes;
        return ForEachKey(rows.picks, rows.count,
                          [=](int64_t i, int64_t pick) GNN_LAMBDA { body(i, data + pick * step); });
      }
    }
  }
  ForEachRow(matrix, rows, bytes, body);
}

// WithStoredType, for a dtype that is not A's own.
template <class A, class Body>
void WithNarrowerType(DType dtype, Body &&body) {
  WithStoredType<A>(dtype, [&](auto stored) {
    if constexpr (!std::is_same_v<decltype(stored), A>) body(stored);
  });
}

// May write up to a vector past `count`.
template <class T>
GNN_INLINE void Widen(const T *from, const T *end, int64_t count, Acc<T> *to) {
  for (int64_t i = 0; i < count; i += kLanes<Acc<T>>) Store(to + i, LoadBefore(from + i, end));
}

template <class T>
GNN_INLINE void Narrow(const Acc<T> *from, int64_t count, T *to) {
  int64_t i = 0;
  for (; i + kLanes<Acc<T>> <= count; i += kLanes<Acc<T>>) Store(to + i, Load(from + i));
  if (i < count) StoreFirst(to + i, Load(from + i), count - i);
}

}  // namespace

void CopyRowsIn(const Matrix &matrix, Rows rows, char *scratch) {
  const int64_t bytes = matrix.RowBytes();
  if (rows.count * bytes == 0) return;
  if (rows.picks == nullptr && matrix.IsDense()) {
    std::memcpy(scratch, matrix.Row(rows.first), rows.count * bytes);
    return;
  }
  WithCopier(bytes, [&](auto copy, auto size) {
    CopyEachRow(matrix, rows, size, [=](int64_t i, const char *row) GNN_LAMBDA { copy(scratch + i * size, row); });
  });
}

void CopyRowsOut(const Matrix &matrix, Rows rows, const char *scratch) {
  const int64_t bytes = matrix.RowBytes();
  if (rows.count * bytes == 0) return;
  if (rows.picks == nullptr && matrix.IsDense()) {
    if (matrix.streaming) return CopyStreaming(matrix.Row(rows.first), scratch, rows.count * bytes);
    std::memcpy(matrix.Row(rows.first), scratch, rows.count * bytes);
    return;
  }
  WithCopier(bytes, [&](auto copy, auto size) {
    CopyEachRow(matrix, rows, size, [=](int64_t i, char *row) GNN_LAMBDA { copy(row, scratch + i * size); });
  });
}

void StreamRows(const Matrix &source, const Rows rows, char *out, int64_t spare) {
  if (rows.count == 0) return;
  const std::vector<float> zeros(spare < 0 ? 0 : source.RowBytes() / sizeof(float));
  const auto or_zeros = [blank = spare < 0 ? nullptr : source.Row(spare), zeros = zeros.data()](const char *row)
                            GNN_LAMBDA { return row == blank ? zeros : reinterpret_cast<const float *>(row); };
  RowStream<float> stream(reinterpret_cast<float *>(out), source.RowBytes() / sizeof(float));
  stream.Copy<true>(or_zeros(source.Row(rows.picks[0])));
  ForEachRow(source, {0, rows.count - 1, rows.picks + 1}, source.RowBytes(),
             [&](int64_t, const char *row) GNN_LAMBDA { stream.Copy<false>(or_zeros(row)); });
  stream.Close();
}

void ZeroPadding(const Rows rows, int64_t size, int64_t row_bytes, void *scratch) {
  constexpr int64_t kBlock = 256;
  static constexpr char kZeros[4 * kCacheLine] = {};
  const auto is_padding = [=](int64_t i) {
    return static_cast<uint64_t>(rows.picks[i]) >= static_cast<uint64_t>(size);
  };
  for (int64_t first = 0; first < rows.count; first += kBlock) {
    const int64_t end = std::min(first + kBlock, rows.count);
    char *const base = static_cast<char *>(scratch);
    int64_t count = 0, padded[kBlock];
    for (int64_t i = first; i < end; ++i) count += is_padding(i);
    if (count == end - first) std::memset(base + first * row_bytes, 0, count * row_bytes);
    if (count == end - first || count == 0) continue;
    // Listed first, so that scattered padding has no branch to mispredict.
    for (int64_t i = first, listed = 0; i < end; ++i) padded[listed] = i, listed += is_padding(i);
    if (row_bytes > static_cast<int64_t>(sizeof(kZeros))) {
      for (int64_t i = 0; i < count; ++i) std::memset(base + padded[i] * row_bytes, 0, row_bytes);
      continue;
    }
    WithCopier(row_bytes, [&](auto copy, auto bytes) {
      for (int64_t i = 0; i < count; ++i) copy(base + padded[i] * bytes, kZeros);
    });
  }
}

template <class A>
void LoadRows(const Matrix &matrix, Rows rows, A *scratch) {
  if (matrix.dtype == kDTypeOf<A>) return CopyRowsIn(matrix, rows, reinterpret_cast<char *>(scratch));
  const int64_t width = matrix.width;
  if (rows.count * width == 0) return;
  WithNarrowerType<A>(matrix.dtype, [&](auto stored) {
    using T = decltype(stored);
    const auto *end = reinterpret_cast<const T *>(matrix.end);
    if (rows.picks == nullptr && matrix.IsDense()) {
      return Widen(reinterpret_cast<const T *>(matrix.Row(rows.first)), end, rows.count * width, scratch);
    }
    ForEachRow(matrix, rows, matrix.RowBytes(), [=](int64_t i, const char *row) GNN_LAMBDA {
      Widen(reinterpret_cast<const T *>(row), end, width, scratch + i * width);
    });
  });
}

template <class A>
void StoreRows(const Matrix &matrix, Rows rows, const A *scratch) {
  if (matrix.dtype == kDTypeOf<A>) return CopyRowsOut(matrix, rows, reinterpret_cast<const char *>(scratch));
  const int64_t width = matrix.width;
  if (rows.count * width == 0) return;
  WithNarrowerType<A>(matrix.dtype, [&](auto stored) {
    using T = decltype(stored);
    if (rows.picks != nullptr || !matrix.IsDense()) {
      return ForEachRow(matrix, rows, matrix.RowBytes(), [=](int64_t i, char *row) GNN_LAMBDA {
        Narrow(scratch + i * width, width, reinterpret_cast<T *>(row));
      });
    }
    auto *out = reinterpret_cast<T *>(matrix.Row(rows.first));
    const int64_t count = rows.count * width;
    if (!matrix.streaming) return Narrow(scratch, count, out);
    constexpr int64_t kBlock = 2048 / sizeof(T);
    T block[kBlock];
    // The first block ends on a cache line, so that the others are whole lines.
    int64_t size = kBlock - reinterpret_cast<uintptr_t>(out) % kCacheLine / sizeof(T);
    for (int64_t i = 0; i < count; i += size, size = kBlock) {
      size = std::min(size, count - i);
      Narrow(scratch + i, size, block);
      CopyStreaming(reinterpret_cast<char *>(out + i), reinterpret_cast<const char *>(block), size * sizeof(T));
    }
  });
}

template void LoadRows(const Matrix &, Rows, float *);
template void LoadRows(const Matrix &, Rows, double *);
template void LoadRows(const Matrix &, Rows, int64_t *);
template void StoreRows(const Matrix &, Rows, const float *);
template void StoreRows(const Matrix &, Rows, const double *);
template void StoreRows(const Matrix &, Rows, const int64_t *);

}  // namespace gnn::cpu::GNN_ISA
