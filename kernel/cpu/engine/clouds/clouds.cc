#include "kernel/cpu/engine/clouds/clouds.h"

#include <algorithm>
#include <cstring>

#include "kernel/common/drawing/sampling.h"
#include "kernel/common/points/point_errors.h"
#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {
namespace {

template <class Bits>
void CheckFiniteBits(const std::string &caller, const char *name, const Array &array) {
  const Bits *const bits = array.As<Bits>();
  const auto infinity = static_cast<Bits>(FormatOf(array.dtype).Infinity());
  ParallelRanges(array.Count(), sizeof(Bits), [&](int64_t begin, int64_t end) {
    Bits any = 0;
    for (int64_t i = begin; i < end; ++i) any |= (bits[i] & infinity) == infinity;
    if (!any) return;
    while ((bits[begin] & infinity) != infinity) ++begin;
    FailNotFinite({caller, name, array.shape, begin, static_cast<int64_t>(bits[begin])}, array.dtype);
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

std::vector<Cloud> CloudsOf(const std::string &caller, const char *name, const OptionalArray &batch, int64_t points) {
  if (points == 0) return {};
  if (!batch) return {{0, 0, points}};
  const Indices numbers(*batch, caller, name);
  std::vector<Cloud> clouds;
  numbers.Visit([&](const auto *values) {
    for (int64_t begin = 0, end = 0; begin < points; begin = end) {
      if (values[begin] < 0) FailNegative(numbers.Entry(begin));
      if (begin > 0 && values[begin] < values[begin - 1]) FailUnsorted(numbers.Entry(begin), values[begin - 1]);
      while (end < points && values[end] == values[begin]) ++end;
      clouds.push_back({values[begin], begin, end});
    }
  });
  return clouds;
}

void CheckFinite(const std::string &caller, const char *name, const Array &array) {
  if (SizeOf(array.dtype) == 2) return CheckFiniteBits<uint16_t>(caller, name, array);
  if (SizeOf(array.dtype) == 4) return CheckFiniteBits<uint32_t>(caller, name, array);
  CheckFiniteBits<uint64_t>(caller, name, array);
}

Coordinates::Coordinates(const std::string &caller, const char *name, const Array &array)
    : points(array.shape[0]),
      dims(Product(array.shape, 1, array.Rank())),
      is_double(array.dtype == DType::kFloat64),
      data_(array.data) {
  CheckFinite(caller, name, array);
  if (SizeOf(array.dtype) != 2) return;
  widened_ = Buffer<float>(array.Count());
  data_ = widened_.get();
  const bool is_bfloat16 = array.dtype == DType::kBFloat16;
  ParallelRanges(array.Count(), 6, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) widened_[i] = WidenFinite(array.As<uint16_t>()[i], is_bfloat16);
  });
}

}  // namespace gnn::cpu
