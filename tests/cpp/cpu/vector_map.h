#pragma once

#include "kernel/common/array.h"

namespace gnn::test {

// An op of the tests' own, which applies one function of kernel/cpu/simd to each element.
struct VectorMap {
  enum Function { kConvert, kExp, kLog };

  Function function;
  // One of the two is float32.
  Array src, out;
  std::string caller = "vector_map";
};

}  // namespace gnn::test
