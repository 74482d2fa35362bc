#include "kernel/cpu/engine/view/matrix.h"

#include <cstring>

#include "kernel/cpu/engine/tuning.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {

Matrix::Matrix(const Array &array)
    : Matrix(array, 0, Product(array.shape, 1, array.Rank()), Product(array.shape, 1, array.Rank())) {}

Matrix::Matrix(const Array &array, int64_t offset, int64_t width, int64_t stride)
    : dtype(array.dtype), width(width), stride(stride), element_bytes(SizeOf(array.dtype)), bytes(array.Bytes()) {
  data = array.As<char>() + (bytes == 0 ? 0 : offset * element_bytes);
  end = array.As<char>() + bytes;
  streaming = IsStreamed(bytes);
}

Matrix::Matrix(const Array &array, const Grouping &grouping, int64_t lane, int64_t rows)
    : Matrix(array, grouping.DataOffset(lane, rows), grouping.features, grouping.RowStride()) {}

void ZeroRows(const Matrix &matrix, int64_t begin, int64_t end) {
  if (matrix.width == 0) return;
  ParallelRanges(end - begin, matrix.RowBytes(), [&](int64_t first, int64_t last) {
    const int64_t together = matrix.IsDense() ? last - first : 1;
    for (int64_t row = first; row < last; row += together) {
      std::memset(matrix.Row(begin + row), 0, together * matrix.RowBytes());
    }
  });
}

}  // namespace gnn::cpu
