// Point clouds as the kernels take them: which rows make each cloud, and coordinates that are known to be finite.
#pragma once

#include <string>
#include <vector>

#include "kernel/common/array.h"
#include "kernel/cpu/runtime/buffer.h"

namespace gnn::cpu {

// Rows [begin, end) are those whose batch entry is `number`.
struct Cloud {
  int64_t number, begin, end;
  int64_t size() const { return end - begin; }
};

// The clouds that have points, in order, so that a large number costs nothing. Without a batch, all points are cloud 0.
// Throws unless the batch is sorted and not negative.
std::vector<Cloud> CloudsOf(const std::string &caller, const char *name, const OptionalArray &batch, int64_t points);

// Throws for the first element of a float array that is not finite.
void CheckFinite(const std::string &caller, const char *name, const Array &array);

// Checked points, [N, D] or [N], as float64 if they are that and otherwise as float32. Only 16-bit floats are copied.
class Coordinates {
 public:
  Coordinates(const std::string &caller, const char *name, const Array &array);

  template <class T>
  const T *As() const {
    return static_cast<const T *>(data_);
  }

  const int64_t points, dims;
  const bool is_double;

 private:
  Buffer<float> widened_;
  const void *data_;
};

}  // namespace gnn::cpu
