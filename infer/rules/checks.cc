#include "infer/rules/checks.h"

#include <algorithm>

#include "kernel/common/system/memory.h"

namespace gnn {

Shape WithLength(Shape shape, int64_t axis, int64_t length) {
  if (shape[0] != kAnyRank) shape[axis] = length;
  return shape;
}

void Checker::FailDType(const char *name, const Array &array, const std::string &expected) const {
  FailType(caller_, name, " must be ", expected, ", got ",
           array.dtype == DType::kOther ? array.description : NameOf(array.dtype));
}

void Checker::Numeric(const char *name, const Array &array) const {
  if (array.dtype < DType::kBool) return;
  FailDType(name, array, "a Tensor of float32, float16, bfloat16, float64, int8, uint8, int16, int32 or int64");
}

void Checker::Float(const char *name, const Array &array) const {
  if (!IsFloat(array.dtype)) FailDType(name, array, "a Tensor of float32, float16, bfloat16 or float64");
}

void Checker::Index(const char *name, const Array &array) const {
  if (array.dtype == DType::kInt32 || array.dtype == DType::kInt64) return;
  FailDType(name, array, "a Tensor of int32 or int64");
}

void Checker::Bool(const char *name, const Array &array) const {
  if (array.dtype != DType::kBool) FailDType(name, array, "a Tensor of bool");
}

void Checker::Seed(const Array &seed) const {
  Index("seed", seed);
  Require(!seed.HasShape() || seed.Count() == 1, "seed must have one element, got shape ", seed.shape);
}

void Checker::SameDType(const char *name, const Array &array, const char *other_name, DType dtype) const {
  if (array.dtype == dtype) return;
  FailDType(name, array, std::string("a Tensor of ") + NameOf(dtype) + ", like " + other_name);
}

void Checker::Rank(const char *name, const Array &array, int64_t lowest, int64_t highest) const {
  if (!array.HasRank() || (array.Rank() >= lowest && array.Rank() <= highest)) return;
  const std::string ranks = highest == lowest       ? Text(lowest) + "-D"
                            : highest == lowest + 1 ? Text(lowest) + "-D or " + Text(highest) + "-D"
                                                    : "at least " + Text(lowest) + "-D";
  FailValue(caller_, name, " must be ", ranks, ", got shape ", array.shape);
}

Shape Checker::HasShape(const char *name, const Array &array, Shape expected) const {
  if (!array.HasRank()) return expected;
  if (!expected.empty() && expected[0] == kAnyRank) return array.shape;
  Require(std::equal(expected.begin(), expected.end(), array.shape.begin(), array.shape.end(), Fits), name,
          " must have shape ", expected, ", got ", array.shape);
  for (size_t axis = 0; axis < expected.size(); ++axis) expected[axis] = std::max(expected[axis], array.shape[axis]);
  return expected;
}

void Checker::Size(const char *name, int64_t size) const {
  Require(size >= 0 || size == kAnyValue, name, " = ", size, " is negative");
}

void Checker::Output(Array &out, DType dtype, Shape shape) const {
  if (std::all_of(shape.begin(), shape.end(), IsKnown)) CheckAllocation(caller_, "an output", shape, SizeOf(dtype));
  // MindSpore multiplies the axes of an empty tensor too.
  int64_t count = 1;
  for (const int64_t length : shape) {
    Require(!__builtin_mul_overflow(count, std::max<int64_t>(length, 1), &count), "an output of size ", shape,
            " is too large");
  }
  out.dtype = dtype;
  out.shape = std::move(shape);
}

}  // namespace gnn
