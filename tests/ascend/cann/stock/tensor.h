// The tensors that stock operators are given, and the few ways in which the stand-in computes on them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace cann {

// CANN's numbers.
enum DType : int {
  kFloat32 = 0,
  kFloat16 = 1,
  kInt8 = 2,
  kInt32 = 3,
  kUInt8 = 4,
  kInt16 = 6,
  kInt64 = 9,
  kFloat64 = 11,
  kBool = 12,
  kBFloat16 = 27,
};

// A set of dtypes.
using DTypes = uint64_t;
template <class... Each>
constexpr DTypes Only(Each... dtype) {
  return ((DTypes{1} << dtype) | ...);
}
constexpr DTypes kFloats = Only(kFloat32, kFloat16, kBFloat16);  // without float64
constexpr DTypes kIndices = Only(kInt32, kInt64);
constexpr DTypes kNumbers = kFloats | kIndices | Only(kFloat64, kInt8, kUInt8, kInt16);
constexpr DTypes kAny = kNumbers | Only(kBool);

// Holds every value of every dtype exactly.
using Number = long double;
using Numbers = std::vector<Number>;
using Ints = std::vector<int64_t>;

std::string Name(DType dtype);
int64_t Bytes(DType dtype);
Number Load(DType dtype, const void *element);
// Arithmetic that wraps around for an integer dtype.
Number Plus(DType dtype, Number a, Number b);
Number Times(DType dtype, Number a, Number b);
// These pass on a NaN.
Number Larger(Number a, Number b);
Number Smaller(Number a, Number b);

// A view: copies share the elements. An axis may be negative, and one that is out of range throws.
struct Tensor {
  DType dtype;
  Ints shape, strides;
  int64_t offset;
  char *data;

  static Tensor Dense(DType dtype, const Ints &shape, void *data);
  int64_t Rank() const { return shape.size(); }
  int64_t Size() const;
  int64_t Axis(int64_t axis) const;
  int64_t Length(int64_t axis) const { return shape[Axis(axis)]; }

  Tensor Narrow(int64_t axis, int64_t start, int64_t length, int64_t step = 1) const;
  // Drops the axis.
  Tensor At(int64_t axis, int64_t position) const;
  Tensor Permute(const Ints &axes) const;
  // Moves these axes to the end.
  Tensor Last(const Ints &axes) const;
  Tensor Broadcast(const Ints &to) const;

  // Both in row-major order.
  Numbers Read() const;
  void Write(const Numbers &values) const;
};
using Tensors = std::vector<Tensor>;

void Fill(const Tensor &out, Number value);
// Inputs are broadcast to `out`.
void Copy(const Tensor &out, const Tensor &x);
void Map(const Tensor &out, const Tensor &x, const std::function<Number(Number)> &function);
void Map(const Tensor &out, const Tensor &x, const Tensor &y, const std::function<Number(Number, Number)> &function);
void MultiplyMatrices(const Tensor &out, const Tensor &left, const Tensor &right);
// Folds over `axes`, or over every axis if there are none.
void Reduce(const Tensor &out, const Tensor &x, const Ints &axes, Number start,
            const std::function<Number(Number, Number)> &fold);
// Lets `change` rewrite each line along `axis`. Its length must become that of the lines of `out`.
void MapLines(const Tensor &out, const Tensor &x, int64_t axis, const std::function<void(Numbers &)> &change);

}  // namespace cann
