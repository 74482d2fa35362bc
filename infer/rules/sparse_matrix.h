// The shape checks of one of several sparse matrices, whose arguments end in its letter.
#pragma once

#include "infer/rules/checks.h"

namespace gnn {

inline void CheckSparseMatrix(const Checker &check, const std::string &letter, const Array &indptr,
                              const Array &indices) {
  const std::string offsets = "indptr_" + letter, columns = "indices_" + letter;
  check.Index(offsets.c_str(), indptr);
  check.Index(columns.c_str(), indices);
  check.Rank(offsets.c_str(), indptr, 1, 1);
  check.Rank(columns.c_str(), indices, 1, 1);
  check.Require(LengthOf(indptr, 0) != 0, offsets, " is empty: it needs one more entry than there are rows");
}

}  // namespace gnn
