// Moving rows between an array of any dtype and dense scratch of its accumulator type.
#pragma once

#include <algorithm>

#include "kernel/common/array.h"
#include "kernel/common/grouping.h"
#include "kernel/cpu/simd/convert.h"
#include "kernel/cpu/simd/prefetch.h"

namespace gnn::cpu::GNN_ISA {

// An array this large will not be in the cache when it is next read.
constexpr int64_t kStreamingBytes = 16 << 20;

// How many entries follow a list of picked rows, for prefetching only. They may hold any value.
constexpr int64_t kLookAhead = 128;

// How many rows ahead a picked row is prefetched.
constexpr int64_t kPrefetchRows = 20;

// Whether rows picked at random from an array of this size often come from memory.
constexpr bool IsFar(int64_t bytes) { return bytes >= kStreamingBytes / 2; }

// In place of kPrefetchRows for such an array: short rows are used too fast for so few to cover the wait.
inline int64_t FarLead(int64_t row_bytes) { return std::min(6144 / row_bytes, kLookAhead); }

// Rows of `width` elements, `stride` elements apart. A default one stands for an absent argument.
struct Matrix {
  char *data = nullptr;
  // The end of the whole array: a load may run past a row, but not past this.
  const char *end = nullptr;
  DType dtype = DType::kOther;
  int64_t width = 0, stride = 0, element_bytes = 0;
  // Whether stores should bypass the cache, and sequential loads be prefetched.
  bool streaming = false;
  // Whether it outgrows the second-level cache, so that prefetching pays.
  bool is_large = false;

  Matrix() = default;
  // The first axis by the rest.
  explicit Matrix(const Array &array) : Matrix(array, 0, Product(array.shape, 1, array.Rank())) {}
  Matrix(const Array &array, int64_t offset, int64_t width) : Matrix(array, offset, width, width) {}
  Matrix(const Array &array, int64_t offset, int64_t width, int64_t stride);
  // One lane of an array with `rows` rows.
  Matrix(const Array &array, const Grouping &grouping, int64_t lane, int64_t rows)
      : Matrix(array, grouping.DataOffset(lane, rows), grouping.features, grouping.RowStride()) {}

  // Over a Buffer, whose slack lets loads run past its last row.
  template <class A>
  static Matrix Scratch(const A *rows, int64_t count, int64_t width) {
    Matrix matrix;
    matrix.data = reinterpret_cast<char *>(const_cast<A *>(rows));
    matrix.end = matrix.data + count * width * sizeof(A) + kVectorBytes;
    matrix.dtype = kDTypeOf<A>, matrix.width = matrix.stride = width, matrix.element_bytes = sizeof(A);
    return matrix;
  }

  explicit operator bool() const { return dtype != DType::kOther; }
  bool IsDense() const { return stride == width; }
  int64_t RowBytes() const { return width * element_bytes; }
  char *Row(int64_t row) const { return data + row * stride * element_bytes; }
  // How to prefetch picked rows, and how many ahead.
  PickPrefetch Prefetcher() const { return PickPrefetch::For(RowBytes(), IsFar(end - data)); }
  int64_t Lead() const { return IsFar(end - data) ? std::max(FarLead(RowBytes()), kPrefetchRows) : kPrefetchRows; }
  // The rows from `row` on as a dense array of A, or null if they are stored otherwise.
  template <class A>
  A *DenseFrom(int64_t row) const {
    return dtype == kDTypeOf<A> && IsDense() ? reinterpret_cast<A *>(Row(row)) : nullptr;
  }
  // For results made of rows picked at random, which they would push out of the last-level cache.
  Matrix PastCache() const {
    Matrix results = *this;
    results.streaming = end - data >= kStreamingBytes / 4;
    return results;
  }
  Matrix From(int64_t row) const {
    Matrix rest = *this;
    rest.data = Row(row);
    return rest;
  }
};

// `count` rows: picks[0], picks[1], ... or, when picks is null, first, first + 1, ...
struct Rows {
  int64_t first = 0, count = 0;
  const int64_t *picks = nullptr;
  // Where the next picks will be read from. That read is too short a burst for the hardware to prefetch.
  const void *next_picks = picks;

  GNN_INLINE void PrefetchNextPicks(int64_t i) const { Prefetch<2>(next_picks, i * sizeof(int64_t)); }
  int64_t operator[](int64_t i) const { return picks ? picks[i] : first + i; }
};

// Up to three arrays, each from some row on, for a loop that is busy with arithmetic to prefetch as it goes.
class Upcoming {
 public:
  Upcoming() = default;
  // The rows that follow `rows` in the inputs, and `rows` in the output. Nothing for picked rows.
  Upcoming(Rows rows, const Matrix &input, const Matrix &second_input, const Matrix &output) {
    if (rows.picks != nullptr || !input.IsDense()) return;
    element_bytes_ = input.element_bytes;
    starts_[0] = input.Row(rows.first + rows.count);
    starts_[1] = second_input ? second_input.Row(rows.first + rows.count) : starts_[0];
    starts_[2] = output && !output.streaming ? output.Row(rows.first) : starts_[0];
  }
  GNN_INLINE void Prefetch(int64_t element) const {
    Unroll<3>([&](auto i) GNN_LAMBDA { GNN_ISA::Prefetch<2>(starts_[i], element * element_bytes_); });
  }

 private:
  // Prefetching a null pointer would walk the page tables each time.
  static constexpr char kNothing = 0;
  const char *starts_[3] = {&kNothing, &kNothing, &kNothing};
  int64_t element_bytes_ = 0;
};

// `scratch` is a Buffer of rows.count * matrix.width elements.
template <class A>
void LoadRows(const Matrix &matrix, Rows rows, A *scratch);
template <class A>
void StoreRows(const Matrix &matrix, Rows rows, const A *scratch);

// Where the rows lie, if they can be read there as whole vectors. Else null.
inline const char *InPlace(const Matrix &matrix, Rows rows) {
  const bool is_readable =
      rows.picks == nullptr && matrix.IsDense() && matrix.end - matrix.Row(rows.first + rows.count) >= kVectorBytes;
  return is_readable ? matrix.Row(rows.first) : nullptr;
}

// The rows as LoadRows would give them, to read only: where they lie, if that needs no change, else in `scratch`.
template <class A>
const A *ViewRows(const Matrix &matrix, Rows rows, A *scratch) {
  const char *const in_place = matrix.dtype == kDTypeOf<A> ? InPlace(matrix, rows) : nullptr;
  if (in_place != nullptr) return reinterpret_cast<const A *>(in_place);
  LoadRows(matrix, rows, scratch);
  return scratch;
}

// LoadRows and StoreRows with no conversion.
void CopyRowsIn(const Matrix &matrix, Rows rows, char *scratch);
void CopyRowsOut(const Matrix &matrix, Rows rows, const char *scratch);

// Whether a RowStream should fill `out`, from float32 registers.
inline bool IsStreamable(const Matrix &out) {
  return out.streaming && out.IsDense() && IsFloat(out.dtype) && out.element_bytes <= 4 &&
         reinterpret_cast<uintptr_t>(out.data) % out.element_bytes == 0;
}

// Whether StreamRows can fill `out`.
inline bool CanStreamRows(const Matrix &out) {
  return out.streaming && out.IsDense() && out.RowBytes() >= kVectorBytes && out.RowBytes() % 4 == 0 &&
         reinterpret_cast<uintptr_t>(out.data) % 4 == 0;
}
// Copies picked rows to `out`, past the cache and with no scratch between.
void StreamRows(const Matrix &source, Rows rows, char *out);

void ZeroRows(const Matrix &matrix, int64_t begin, int64_t end);

}  // namespace gnn::cpu::GNN_ISA
