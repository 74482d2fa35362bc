// An array, or one lane of it, seen as rows.
#pragma once

#include "kernel/common/array.h"
#include "kernel/common/grouping.h"
#include "kernel/cpu/engine/view/rows.h"
#include "kernel/cpu/runtime/processor.h"

namespace gnn::cpu {

// Rows of `width` elements, `stride` elements apart. A default one stands for an absent argument.
struct Matrix {
  char *data = nullptr;
  // The end of the whole array: a load may run past a row, but not past this.
  const char *end = nullptr;
  DType dtype = DType::kOther;
  int64_t width = 0, stride = 0, element_bytes = 0;
  // The size of the whole array, which says what cache holds it. 0 for scratch, which has just been written.
  int64_t bytes = 0;
  // Whether stores should bypass the cache.
  bool streaming = false;

  Matrix() = default;
  // The first axis by the rest.
  explicit Matrix(const Array &array);
  Matrix(const Array &array, int64_t offset, int64_t width, int64_t stride);
  // One lane of an array with `rows` rows.
  Matrix(const Array &array, const Grouping &grouping, int64_t lane, int64_t rows);

  GNN_INLINE explicit operator bool() const { return dtype != DType::kOther; }
  GNN_INLINE bool IsDense() const { return stride == width; }
  GNN_INLINE int64_t RowBytes() const { return width * element_bytes; }
  GNN_INLINE char *Row(int64_t row) const { return data + row * stride * element_bytes; }
  GNN_INLINE Matrix From(int64_t row) const {
    Matrix rest = *this;
    rest.data = Row(row);
    return rest;
  }
};

void ZeroRows(const Matrix &matrix, int64_t begin, int64_t end);

}  // namespace gnn::cpu
