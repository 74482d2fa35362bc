// Point clouds as the kernels take them: which rows make each cloud, and coordinates that are known to be finite.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernel/common/array.h"
#include "kernel/cpu/runtime/buffer.h"

namespace gnn::cpu {

// The rows that are not padding. Kernels number these from 0, as points, and turn their results back into rows.
class RealRows {
 public:
  explicit RealRows(int64_t rows, const OptionalArray &batch = {}, bool ignore_negative = false);

  int64_t count() const { return count_; }
  bool HasPadding() const { return has_padding_; }
  int64_t operator[](int64_t point) const { return has_padding_ ? rows_[point] : point; }
  // Turns `count` entries of an index, from `first` on, into rows.
  void Renumber(const Array &points, int64_t first, int64_t count) const;

 private:
  int64_t count_;
  bool has_padding_ = false;
  Buffer<int64_t> rows_;
};

// Points [begin, end) are those whose batch entry is `number`.
struct Cloud {
  int64_t number, begin, end;
  int64_t size() const { return end - begin; }
};

// The clouds that have points, in order, so that a large number costs nothing. Without a batch, all points are cloud 0.
// Throws unless the batch is sorted, not negative, and below `bound`.
std::vector<Cloud> CloudsOf(const std::string &caller, const char *name, const OptionalArray &batch,
                            const RealRows &rows, std::optional<int64_t> bound = {});

// Checked points, [N, D] or [N], as float64 if they are that and otherwise as float32. They are copied only to
// widen 16-bit floats, or to leave padding out.
class Coordinates {
 public:
  Coordinates(const std::string &caller, const char *name, const Array &array, const RealRows &rows);
  Coordinates(const std::string &caller, const char *name, const Array &array)
      : Coordinates(caller, name, array, RealRows(array.shape[0])) {}

  template <class T>
  const T *As() const {
    return static_cast<const T *>(data_);
  }

  const int64_t points, dims;
  const bool is_double;

 private:
  Buffer<char> real_;
  Buffer<float> widened_;
  const void *data_;
};

}  // namespace gnn::cpu
