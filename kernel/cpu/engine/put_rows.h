// Storing the results of a flat loop over [rows, width].
#pragma once

#include "kernel/cpu/engine/matrix.h"
#include "kernel/cpu/simd/row_stream.h"

namespace gnn::cpu::GNN_ISA {

// A `put` that leaves the vectors in a Buffer.
template <class A>
auto PutIn(A *scratch) {
  return [scratch](int64_t i, Vec<A> value) GNN_LAMBDA { Store(scratch + i, value); };
}

// produce(put) calls put(i, vector) for i = 0, kLanes<A>, ... in order. A large output may be written from the
// registers, and any other goes by way of `scratch`, a Buffer of [rows, width].
template <class A, class Produce>
GNN_INLINE void PutRows(const Matrix &out, Rows rows, A *scratch, Produce produce) {
  // With narrower vectors, a RowStream's shuffles cost more than the copy.
  if constexpr (std::is_same_v<A, float> && kVectorBytes == kCacheLine) {
    const int64_t count = rows.count * out.width;
    if (out.dtype == DType::kFloat32 && IsStreamable(out) && rows.picks == nullptr && count >= kLanes<A>) {
      A *const to = out.DenseFrom<A>(rows.first);
      RowStream<A> stream(to, kLanes<A>);
      produce([&](int64_t i, Vec<A> value) GNN_LAMBDA {
        i + kLanes<A> <= count ? stream.Append({value}) : StoreFirst(to + i, value, count - i);
      });
      return stream.Close();
    }
  }
  produce(PutIn(scratch));
  StoreRows(out, rows, scratch);
}

}  // namespace gnn::cpu::GNN_ISA
