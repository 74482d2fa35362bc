// Reading and checking int32 and int64 indices where they lie.
#pragma once

#include <string>

#include "kernel/common/array.h"
#include "kernel/common/index_errors.h"
#include "kernel/cpu/engine/view/rows.h"

namespace gnn::cpu {

// `count` integers, `step` elements apart. Hot loops work on an int64 copy of one tile's worth.
struct Indices {
  void *data = nullptr;
  bool wide = false;
  int64_t count = 0, step = 1;
  // Whether a negative value is padding, and no error.
  bool is_padded = false;

  // Set when the integers are part of an argument, to name them in an error.
  const Array *source = nullptr;
  const std::string *caller = nullptr;
  const char *name = "";

  Indices() = default;
  Indices(void *data, bool wide, int64_t count) : data(data), wide(wide), count(count) {}
  explicit Indices(const Array &array) : Indices(array.data, array.dtype == DType::kInt64, array.Count()) {}
  Indices(const Array &array, const std::string &caller, const char *name);

  Indices Slice(int64_t offset, int64_t length, int64_t stride = 1) const;

  // Calls body with the data as an int32_t or an int64_t pointer.
  template <class Body>
  GNN_INLINE auto Visit(Body &&body) const {
    return wide ? body(static_cast<int64_t *>(data)) : body(static_cast<int32_t *>(data));
  }
  GNN_INLINE int64_t operator[](int64_t i) const {
    return Visit([&](auto *values) -> int64_t { return values[i * step]; });
  }

  void Read(int64_t first, int64_t length, int64_t *out) const;
  // Read, with every value checked to be in [0, size). Padding is read as `size`: a spare segment after the last.
  void ReadBelow(int64_t size, int64_t first, int64_t length, int64_t *out) const;
  // ReadBelow as a list of rows. `out` has room for kLookAhead more.
  Rows Pick(int64_t size, int64_t first, int64_t length, int64_t *out) const;
  void Write(int64_t first, int64_t length, const int64_t *values) const;
  // this[positions[i]] = values[i]
  void Scatter(const int64_t *positions, int64_t length, const int64_t *values) const;

  // The first position whose value is above `value`, in sorted integers.
  int64_t UpperBound(int64_t value) const;
  // The largest value, or `floor` if that is larger.
  int64_t Max(int64_t floor) const;

  IndexEntry Entry(int64_t i) const;
  void CheckNotNegative() const;
  // Sorted, and from 0 to `length`. `rows` names what they count: "rows of src".
  void CheckOffsets(int64_t length, const char *rows) const;
  void CheckSortedBelow(int64_t size) const;

 private:
  // The first position that is negative, above `highest` or, if `sorted`, below its predecessor; or `count`.
  int64_t FindFault(int64_t highest, bool sorted) const;
};

}  // namespace gnn::cpu
