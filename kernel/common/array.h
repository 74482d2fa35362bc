// The tensor type that shape rules and kernels see: a pointer, a dtype and a shape, with no framework behind it.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace gnn {

enum class DType { kFloat32, kFloat16, kBFloat16, kFloat64, kInt8, kUInt8, kInt16, kInt32, kInt64, kBool, kOther };

using Shape = std::vector<int64_t>;

// What a graph may leave open until it runs. Shape rules meet these; kernels never do.
constexpr int64_t kAnyLength = -1;
constexpr int64_t kAnyRank = -2;  // as the only entry of a shape
constexpr int64_t kAnyValue = std::numeric_limits<int64_t>::min();
constexpr double kAnyFloat = std::numeric_limits<double>::lowest();  // no float32, which graphs hold, is this low

// Dense and row-major. `data` is null during inference, and may be null when there are no elements.
struct Array {
  void *data = nullptr;
  DType dtype = DType::kOther;
  Shape shape;
  // What was passed instead, when dtype is kOther: "complex64", "list".
  std::string description = {};

  int64_t Rank() const { return static_cast<int64_t>(shape.size()); }
  bool HasRank() const { return shape.empty() || shape[0] != kAnyRank; }
  bool HasShape() const;
  int64_t Count() const;
  int64_t Bytes() const;
  template <class T>
  T *As() const {
    return static_cast<T *>(data);
  }
};

using OptionalArray = std::optional<Array>;

constexpr bool IsFloat(DType dtype) { return dtype <= DType::kFloat64; }
int64_t SizeOf(DType dtype);
const char *NameOf(DType dtype);

// The product of shape[begin:end].
int64_t Product(const Shape &shape, int64_t begin, int64_t end);
std::string ToString(const Shape &shape);

}  // namespace gnn
