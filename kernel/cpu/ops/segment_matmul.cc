#include "kernel/common/ops/segment_matmul.h"

#include "kernel/cpu/engine/dense/products.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu::GNN_ISA {

GNN_CPU_KERNEL(SegmentMatmul, op) {
  const Segments segments{Indices(op.indptr, op.caller, "indptr")};
  segments.offsets.CheckOffsets(op.x.shape[0], "rows of x");
  const Matrix x(op.x), weight(op.weight), out(op.out);
  if (op.x.Count() == 0 || op.weight.Count() == 0 || segments.Begin() == segments.End())
    return ZeroRows(out, 0, op.out.shape[0]);
  if (op.transpose_x) return SumOverRows(segments, x, weight, out);
  ZeroOutside(segments, out, op.out.shape[0]);
  MultiplyRows(segments, x, weight, op.transpose_weight, {}, false, out);
}

}  // namespace gnn::cpu::GNN_ISA
