#include "kernel/common/array.h"

#include <algorithm>

namespace gnn {
namespace {

struct DTypeInfo {
  const char *name;
  int64_t size;
};

constexpr DTypeInfo kDTypes[] = {{"float32", 4}, {"float16", 2}, {"bfloat16", 2},   {"float64", 8},
                                 {"int8", 1},    {"uint8", 1},   {"int16", 2},      {"int32", 4},
                                 {"int64", 8},   {"bool", 1},    {"unsupported", 0}};

}  // namespace

bool Array::HasShape() const {
  return std::all_of(shape.begin(), shape.end(), [](int64_t length) { return length >= 0; });
}

int64_t Array::Count() const { return Product(shape, 0, Rank()); }
int64_t Array::Bytes() const { return Count() * SizeOf(dtype); }

int64_t SizeOf(DType dtype) { return kDTypes[static_cast<int>(dtype)].size; }
const char *NameOf(DType dtype) { return kDTypes[static_cast<int>(dtype)].name; }

int64_t Product(const Shape &shape, int64_t begin, int64_t end) {
  // Unsigned, because the other axes of an empty tensor may overflow before its zero is reached.
  uint64_t product = 1;
  for (int64_t axis = begin; axis < end; ++axis) product *= static_cast<uint64_t>(shape[axis]);
  return static_cast<int64_t>(product);
}

std::string ToString(const Shape &shape) {
  std::string text = "[";
  for (size_t axis = 0; axis < shape.size(); ++axis) text += (axis ? ", " : "") + std::to_string(shape[axis]);
  return text + "]";
}

}  // namespace gnn
