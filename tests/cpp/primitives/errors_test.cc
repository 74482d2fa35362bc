// The exact errors for bad indices.
#include "kernel/common/ops/segment_reduce.h"
#include "kernel/common/ops/spmm.h"
#include "tests/cpp/primitives/trial.h"

namespace gnn::test {

KERNEL_TEST(IndexMessages, 1) {
  const auto error = [&](Layout layout, const Shape &rows, const Shape &shape, const Numbers &entries) {
    SegmentReduce op;
    op.caller = "f";
    op.src = trial.Random(DType::kFloat32, rows);
    op.index = trial.Make(DType::kInt64, shape, entries);
    op.layout = layout;
    op.size = 5;
    return trial.Error(op, &SegmentReduce::out, &SegmentReduce::arg);
  };
  ExpectText(error(Layout::kCsr, {7}, {4}, {0, 2, 5, 9}), "f: indptr[3] = 9 is past the 7 rows of src");
  ExpectText(error(Layout::kCsr, {2, 7}, {2, 2}, {0, 7, 3, 1}), "f: indptr[1, 1] = 1 is below the 3 before it");
  ExpectText(error(Layout::kCsr, {7, 0}, {2}, {-1, 2}), "f: indptr[0] = -1 is negative");
  ExpectText(error(Layout::kCoo, {3}, {3}, {0, 2, 1}), "f: index[2] = 1 is below the 2 before it");
  ExpectText(error(Layout::kScatter, {3}, {3}, {4, 5, 6}), "f: index[1] = 5 is out of range for size 5");
}

// With nothing to clamp an index to, it must not be followed at all.
KERNEL_TEST(IndicesIntoNothing, 1) {
  Spmm op;
  op.x = trial.Random(DType::kFloat32, {0, 4});
  op.indptr = trial.Make(DType::kInt32, {2}, {0, 2});
  op.indices = trial.Make(DType::kInt32, {2}, {0, 0});
  ExpectText(trial.Error(op, &Spmm::out, &Spmm::arg), "spmm: indices[0] = 0 is out of range for size 0");
}

}  // namespace gnn::test
