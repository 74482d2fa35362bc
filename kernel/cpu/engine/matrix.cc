#include "kernel/cpu/engine/matrix.h"

#include <algorithm>

#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu::GNN_ISA {
namespace {

constexpr int64_t kLargeBytes = 512 << 10;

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

// body(i, row) for each of the rows, which have `bytes`, with picked ones prefetched.
template <class Body>
GNN_INLINE void ForEachRow(const Matrix &matrix, Rows rows, int64_t bytes, Body body) {
  char *const data = matrix.data;
  const int64_t step = matrix.stride * matrix.element_bytes;
  if (rows.picks == nullptr) {
    for (int64_t i = 0; i < rows.count; ++i) body(i, data + (rows.first + i) * step);
  } else if (bytes <= 16 ? !IsFar(matrix.end - data) : matrix.end - data < kLargeBytes) {
    // So many of these short moves are in flight at once that they do their own prefetching.
    ForEachKey(rows.picks, rows.count, [=](int64_t i, int64_t pick) GNN_LAMBDA {
      if (i % 8 == 0) rows.PrefetchNextPicks(i);
      body(i, data + pick * step);
    });
  } else {
    // The hardware follows a long row by itself.
    const int64_t prefetched = std::min<int64_t>(bytes, 8 * kCacheLine), lead = matrix.Lead();
    const PickPrefetch prefetch = matrix.Prefetcher();
    for (int64_t i = 0; i < rows.count; ++i) {
      rows.PrefetchNextPicks(i);
      prefetch.Row(data, rows.picks[i + lead] * step, prefetched);
      body(i, data + rows.picks[i] * step);
    }
  }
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

Matrix::Matrix(const Array &array, int64_t offset, int64_t width, int64_t stride)
    : dtype(array.dtype), width(width), stride(stride), element_bytes(SizeOf(array.dtype)) {
  const int64_t bytes = array.Bytes();
  data = array.As<char>() + (bytes == 0 ? 0 : offset * element_bytes);
  end = array.As<char>() + bytes;
  streaming = bytes >= kStreamingBytes;
  is_large = bytes >= kLargeBytes;
}

void CopyRowsIn(const Matrix &matrix, Rows rows, char *scratch) {
  const int64_t bytes = matrix.RowBytes();
  if (rows.count * bytes == 0) return;
  if (rows.picks == nullptr && matrix.IsDense()) {
    std::memcpy(scratch, matrix.Row(rows.first), rows.count * bytes);
    return;
  }
  WithCopier(bytes, [&](auto copy, auto size) {
    ForEachRow(matrix, rows, size, [=](int64_t i, const char *row) GNN_LAMBDA { copy(scratch + i * size, row); });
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
    ForEachRow(matrix, rows, size, [=](int64_t i, char *row) GNN_LAMBDA { copy(row, scratch + i * size); });
  });
}

void StreamRows(const Matrix &source, const Rows rows, char *out) {
  using Words = Vec<int32_t>;
  if (rows.count == 0) return;
  const int64_t bytes = source.RowBytes(), step = source.stride * source.element_bytes;
  const int64_t prefetched = source.is_large ? std::min<int64_t>(bytes, 8 * kCacheLine) : 0, lead = source.Lead();
  const PickPrefetch prefetch = source.Prefetcher();
  const char *const data = source.data, *row = data + rows.picks[0] * step;
  // `done` bytes of the row have been written.
  int64_t done = -reinterpret_cast<uintptr_t>(out) % kVectorBytes;
  std::memcpy(out, row, done);
  for (int64_t i = 1;; ++i, out += bytes, done += kVectorBytes - bytes) {
    prefetch.Row(data, rows.picks[i + lead] * step, prefetched);
    rows.PrefetchNextPicks(i);
    for (; done + kVectorBytes < bytes; done += kVectorBytes)
      StoreStreaming(out + done, LoadAs<Vec<float>>(row + done));
    if (i == rows.count) break;
    // The vector that holds the end of this row and the start of the next.
    const Words last = LoadAs<Words>(row + bytes - kVectorBytes);
    row = data + rows.picks[i] * step;
    const auto skipped = static_cast<int32_t>(done + kVectorBytes - bytes) >> 2;
    StoreStreaming(out + done, BitCast<Vec<float>>(Permute(last, LoadAs<Words>(row), Iota<int32_t>() + skipped)));
  }
  std::memcpy(out + done, row + done, bytes - done);
}

template <class A>
void LoadRows(const Matrix &matrix, Rows rows, A *scratch) {
  if (matrix.dtype == kDTypeOf<A>) return CopyRowsIn(matrix, rows, reinterpret_cast<char *>(scratch));
  const int64_t width = matrix.width;
  if (rows.count * width == 0) return;
  WithStoredType<A>(matrix.dtype, [&](auto stored) {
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
  WithStoredType<A>(matrix.dtype, [&](auto stored) {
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

void ZeroRows(const Matrix &matrix, int64_t begin, int64_t end) {
  if (matrix.width == 0) return;
  ParallelRanges(end - begin, matrix.RowBytes(), [&](int64_t first, int64_t last) {
    const int64_t together = matrix.IsDense() ? last - first : 1;
    for (int64_t row = first; row < last; row += together) {
      std::memset(matrix.Row(begin + row), 0, together * matrix.RowBytes());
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
