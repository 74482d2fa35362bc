// The two matrices of a sparse product, checked.
#pragma once

#include "kernel/ascend/stages/check.h"

namespace gnn::ascend {

struct SparseRows {
  Segments rows;
  IndexArray columns;
};

struct SparseFactors {
  SparseRows a, b;
};

// Checks the offsets of the matrix whose arguments end in `letter`.
inline SparseRows CheckSparseRows(Job &job, const std::string &letter, const Array &indptr, const Array &indices) {
  const int64_t entries = indices.Count();
  const Verdict verdict =
      CheckOffsets(job, ("indptr_" + letter).c_str(), indptr, entries, "entries of indices_" + letter);
  return {{Shared(IndexOf(indptr)), verdict, 1, entries, indptr.Count() - 1}, IndexOf(indices)};
}

template <class Op>
SparseFactors CheckFactors(Job &job, const Op &op) {
  const SparseFactors factors{CheckSparseRows(job, "a", op.indptr_a, op.indices_a),
                              CheckSparseRows(job, "b", op.indptr_b, op.indices_b)};
  CheckRange(job, "indices_a", op.indices_a, factors.b.rows.count, &factors.a.rows);
  CheckRange(job, "indices_b", op.indices_b, op.num_cols, &factors.b.rows);
  return factors;
}

}  // namespace gnn::ascend
