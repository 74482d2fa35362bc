// Moving rows between an array of any dtype and dense scratch of its accumulator type.
#pragma once

#include "kernel/cpu/engine/view/matrix.h"
#include "kernel/cpu/simd/convert.h"

namespace gnn::cpu::GNN_ISA {

// Over a Buffer, whose slack lets loads run past its last row.
template <class A>
Matrix ScratchMatrix(const A *rows, int64_t count, int64_t width) {
  Matrix matrix;
  matrix.data = reinterpret_cast<char *>(const_cast<A *>(rows));
  matrix.end = matrix.data + count * width * sizeof(A) + kVectorBytes;
  matrix.dtype = kDTypeOf<A>, matrix.width = matrix.stride = width, matrix.element_bytes = sizeof(A);
  return matrix;
}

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

// Whether StreamRows can fill `out`.
inline bool CanStreamRows(const Matrix &out) {
  return out.streaming && out.IsDense() && out.RowBytes() >= kVectorBytes && out.RowBytes() % 4 == 0 &&
         reinterpret_cast<uintptr_t>(out.data) % 4 == 0;
}
// Copies picked rows to `out`, past the cache and with no scratch between. Row `spare`, if any, stands for zeros.
void StreamRows(const Matrix &source, Rows rows, char *out, int64_t spare = -1);

// Zeroes each row of dense `scratch` whose pick is not in [0, size).
void ZeroPadding(Rows rows, int64_t size, int64_t row_bytes, void *scratch);

}  // namespace gnn::cpu::GNN_ISA
