// The messages for bad index values, shared by every device so that they read the same.
#pragma once

#include <cstdint>
#include <string>

#include "kernel/common/array.h"

namespace gnn {

// One element of an index argument. `position` counts elements of the flattened array.
struct IndexEntry {
  std::string caller;
  std::string name;
  Shape shape;
  int64_t position;
  int64_t value;
};

// "indptr[0] = -1 is negative", and how to pad where the caller can
[[noreturn]] void FailNegative(const IndexEntry &entry);
// "indptr[2] = 1 is below the 3 before it: indptr must be sorted"
[[noreturn]] void FailUnsorted(const IndexEntry &entry, int64_t previous);
// "indptr[3] = 9 is past the 7 rows of src", where `rows` is "rows of src"
[[noreturn]] void FailPastEnd(const IndexEntry &entry, int64_t length, const std::string &rows);
// "index[4] = 5 is out of range for size 5"; FailNegative when the value is below 0
[[noreturn]] void FailOutOfRange(const IndexEntry &entry, int64_t size);
// "perm[2] = 0 repeats an earlier entry: perm must be a permutation", or for edge_index that it needs shifts
[[noreturn]] void FailRepeated(const IndexEntry &entry);
// "weight[3] = -1 is not a finite number of at least 0"
[[noreturn]] void FailBadWeight(const std::string &caller, int64_t position, DType dtype, uint64_t bits);
// An int32 result cannot number more positions than int32 holds.
void CheckHolds(const std::string &caller, const char *name, DType dtype, int64_t positions);
// The `transposed` argument is not the transpose of the graph it came with.
[[noreturn]] void FailWrongTranspose(const std::string &caller);

}  // namespace gnn
