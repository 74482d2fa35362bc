// How the host describes device arrays to a kernel. Kernel arguments must be plain old data, so addresses are integers.
// A value-initialised view, whose `bytes` is 0, stands for an absent array.
#pragma once

#include <cstdint>

#include "kernel/ascend/status.h"
#include "kernel/common/array.h"

namespace gnn::ascend {

// int32 or int64 entries, `step` elements apart.
struct IndexArray {
  uint64_t address;
  int64_t bytes;
  int64_t step;
};

// One run of an index per lane (kernel/common/grouping.h). Lanes form an array of `shape`; rank 0 shares `first`.
struct LanedIndex {
  IndexArray first;
  int64_t rank;
  int64_t shape[kMaxRank];
  int64_t strides[kMaxRank];
};

constexpr int32_t kVerdictsPerWord = 8;

// What each core of a check found: a byte, which is 0 for nothing. Zeros fill the last int64 word.
struct Verdict {
  IndexArray faults;
  int64_t cores;
};

// Per lane, count + 1 offsets into `length` items. Kernels take every segment as empty when the verdict is bad, since
// offsets out of order would give two cores the same work.
struct Segments {
  LanedIndex ptr;
  Verdict verdict;
  int64_t lanes, length, count;
};

// [outer, rows, groups, features]. Lane `outer * groups + group` is a matrix of rows by features.
struct Matrix {
  uint64_t address;
  DType dtype;
  int64_t bytes;
  int64_t rows, groups, features;
};

inline uint64_t AddressOf(const Array &array) { return reinterpret_cast<uint64_t>(array.data); }

inline IndexArray IndexOf(const Array &array) { return {AddressOf(array), SizeOf(array.dtype), 1}; }

inline LanedIndex Shared(const IndexArray &index) { return {index, 0, {}, {}}; }

inline Matrix MatrixOf(const Array &array, int64_t rows, int64_t groups, int64_t features) {
  return {AddressOf(array), array.dtype, SizeOf(array.dtype), rows, groups, features};
}

// The first axis as rows and the others as features.
inline Matrix MatrixOf(const Array &array) {
  return MatrixOf(array, array.shape[0], 1, Product(array.shape, 1, array.Rank()));
}

inline Matrix MatrixOf(const OptionalArray &array) { return array ? MatrixOf(*array) : Matrix{}; }

}  // namespace gnn::ascend
