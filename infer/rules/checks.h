// The argument checks that shape rules share. Each accepts what a graph has left open, to be checked again at run time.
#pragma once

#include <string>

#include "kernel/common/array.h"
#include "kernel/common/error.h"
#include "kernel/common/index_errors.h"

namespace gnn {

inline bool IsKnown(int64_t length) { return length >= 0; }
inline bool Fits(int64_t a, int64_t b) { return a == b || !IsKnown(a) || !IsKnown(b); }

// shape[axis], or kAnyLength when the rank is open.
inline int64_t LengthOf(const Array &array, int64_t axis) { return array.HasRank() ? array.shape[axis] : kAnyLength; }

// A size argument as an axis length.
inline int64_t AsLength(int64_t size) { return size == kAnyValue ? kAnyLength : size; }

// The length of a result that the kernel sizes: open, unless the caller has fixed it.
inline int64_t AsLength(const std::optional<int64_t> &size) { return size ? AsLength(*size) : kAnyLength; }

// `shape` with one axis replaced; an open rank stays open.
Shape WithLength(Shape shape, int64_t axis, int64_t length);

constexpr int64_t kNoLimit = std::numeric_limits<int64_t>::max();

class Checker {
 public:
  explicit Checker(const std::string &caller) : caller_(caller) {}

  template <class... Parts>
  void Require(bool condition, const Parts &...parts) const {
    if (!condition) FailValue(caller_, parts...);
  }

  void Numeric(const char *name, const Array &array) const;
  void Float(const char *name, const Array &array) const;
  void Index(const char *name, const Array &array) const;
  void Bool(const char *name, const Array &array) const;
  void Seed(const Array &seed) const;
  void SameDType(const char *name, const Array &array, const char *other_name, DType dtype) const;

  void Rank(const char *name, const Array &array, int64_t lowest, int64_t highest) const;
  // Returns `expected` with any open lengths that `array` settles filled in.
  Shape HasShape(const char *name, const Array &array, Shape expected) const;
  void Size(const char *name, int64_t size) const;
  void Holds(const char *name, DType dtype, int64_t positions) const { CheckHolds(caller_, name, dtype, positions); }

  template <class E>
  void Enum(const char *name, E value, E last) const {
    const auto number = static_cast<int64_t>(value);
    Require(number != kAnyValue, name, " must be a constant in a graph");
    Require(number >= 0 && value <= last, "unknown ", name, " ", number);
  }

  // Sets an output's dtype and shape, unless it could never be allocated.
  void Output(Array &out, DType dtype, Shape shape) const;

 private:
  [[noreturn]] void FailDType(const char *name, const Array &array, const std::string &expected) const;

  const std::string &caller_;
};

}  // namespace gnn
