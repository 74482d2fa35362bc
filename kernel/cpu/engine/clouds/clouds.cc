#include "kernel/cpu/engine/clouds/clouds.h"

#include <algorithm>
#include <cstring>

#include "kernel/common/drawing/sampling.h"
#include "kernel/common/points/point_errors.h"
#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {
namespace {

// `data` holds the real rows of `array`.
template <class Bits>
void CheckFinite(const std::string &caller, const char *name, const Array &array, const RealRows &rows,
                 const void *data) {
  const auto *const bits = static_cast<const Bits *>(data);
  const auto infinity = static_cast<Bits>(FormatOf(array.dtype).Infinity());
  const int64_t dims = Product(array.shape, 1, array.Rank());
  ParallelRanges(rows.count() * dims, sizeof(Bits), [&](int64_t begin, int64_t end) {
    Bits any = 0;
    for (int64_t i = begin; i < end; ++i) any |= (bits[i] & infinity) == infinity;
    if (!any) return;
    while ((bits[begin] & infinity) != infinity) ++begin;
    const int64_t position = rows[begin / dims] * dims + begin % dims;
    FailNotFinite({caller, name, array.shape, position, static_cast<int64_t>(bits[begin])}, array.dtype);
  });
}

float WidenFinite(uint32_t bits, bool is_bfloat16) {
  const uint32_t moved = is_bfloat16 ? bits << 16 : (bits & 0x8000) << 16 | (bits & 0x7fff) << 13;
  float value;
  std::memcpy(&value, &moved, sizeof(value));
  // The product moves the exponent's bias, and normalises a subnormal.
  return is_bfloat16 ? value : value * 0x1p112f;
}

}  // namespace

RealRows::RealRows(int64_t rows, const OptionalArray &batch, bool ignore_negative) : count_(rows) {
  if (!batch || !ignore_negative) return;
  rows_ = Buffer<int64_t>(rows);
  count_ = 0;
  Indices(*batch).Visit([&](const auto *values) {
    for (int64_t row = 0; row < rows; ++row) rows_[count_] = row, count_ += values[row] >= 0;
  });
  has_padding_ = count_ < rows;
}

void RealRows::Renumber(const Array &points, int64_t first, int64_t count) const {
  // Padding at the end changes no number.
  if (count_ == 0 || (*this)[count_ - 1] == count_ - 1) return;
  Indices(points).Visit([&](auto *values) {
    ParallelRanges(count, 16, [&](int64_t begin, int64_t end) {
      for (int64_t i = first + begin; i < first + end; ++i) values[i] = rows_[values[i]];
    });
  });
}

std::vector<Cloud> CloudsOf(const std::string &caller, const char *name, const OptionalArray &batch,
                            const RealRows &rows, std::optional<int64_t> bound) {
  const int64_t points = rows.count();
  if (points == 0) return {};
  if (!batch) return {{0, 0, points}};
  const Indices numbers(*batch, caller, name);
  std::vector<Cloud> clouds;
  numbers.Visit([&](const auto *values) {
    for (int64_t begin = 0, end = 0; begin < points; begin = end) {
      const int64_t row = rows[begin], number = values[row];
      if (number < 0) FailNegative(numbers.Entry(row));
      if (bound && number >= *bound) FailOutOfRange(numbers.Entry(row), *bound);
      if (begin > 0 && number < clouds.back().number) FailUnsorted(numbers.Entry(row), clouds.back().number);
      while (end < points && values[rows[end]] == number) ++end;
      clouds.push_back({number, begin, end});
    }
  });
  return clouds;
}

Coordinates::Coordinates(const std::string &caller, const char *name, const Array &array, const RealRows &rows)
    : points(rows.count()),
      dims(Product(array.shape, 1, array.Rank())),
      is_double(array.dtype == DType::kFloat64),
      data_(array.data) {
  const int64_t bytes = SizeOf(array.dtype), row_bytes = dims * bytes;
  if (points > 0 && rows[points - 1] >= points) {
    real_ = Buffer<char>(points * row_bytes);
    data_ = real_.get();
    ParallelRanges(points, 2 * row_bytes, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i)
        std::copy_n(array.As<char>() + rows[i] * row_bytes, row_bytes, real_.get() + i * row_bytes);
    });
  }
  const auto check = bytes == 2 ? CheckFinite<uint16_t> : bytes == 4 ? CheckFinite<uint32_t> : CheckFinite<uint64_t>;
  check(caller, name, array, rows, data_);
  if (bytes != 2) return;
  const uint16_t *const narrow = As<uint16_t>();
  widened_ = Buffer<float>(points * dims);
  data_ = widened_.get();
  const bool is_bfloat16 = array.dtype == DType::kBFloat16;
  ParallelRanges(points * dims, 6, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) widened_[i] = WidenFinite(narrow[i], is_bfloat16);
  });
}

}  // namespace gnn::cpu
