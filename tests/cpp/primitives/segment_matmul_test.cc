#include "kernel/common/ops/segment_matmul.h"

#include "tests/cpp/primitives/reference.h"

namespace gnn::test {

KERNEL_TEST(SegmentProducts, 48) {
  int64_t rows, segments, depth, width;
  do {
    rows = trial.Pick<int64_t>({0, 1, 7, 60, 300, 1400, 2500});
    segments = trial.Pick<int64_t>({0, 1, 2, 5, 40});
    depth = trial.OneIn(12) ? 0 : trial.Width(), width = trial.OneIn(12) ? 0 : trial.Width();
  } while (!trial.Suits((rows + 4 * segments) * depth * width / 8));

  SegmentMatmul op;
  const int64_t form = trial.Below(3);
  op.transpose_x = form == 1, op.transpose_weight = form == 2;
  const Numbers offsets = trial.Offsets(segments, rows);
  op.indptr = trial.Make(trial.IndexType(), {segments + 1}, offsets);
  const DType dtype = trial.FloatType();
  Numbers x = ValuesOf(trial.Random(dtype, {rows, depth}));
  if (trial.OneIn(3)) {
    for (auto &value : x) value = trial.OneIn(30) ? value : 0;
  }
  std::fill(x.begin(), x.begin() + static_cast<int64_t>(offsets.front()) * depth, kNaN);
  std::fill(x.begin() + static_cast<int64_t>(offsets.back()) * depth, x.end(), kNaN);
  op.x = trial.Make(dtype, {rows, depth}, x);
  op.weight = trial.Random(dtype, op.transpose_x        ? Shape{rows, width}
                                  : op.transpose_weight ? Shape{segments, width, depth}
                                                        : Shape{segments, depth, width});
  trial.Run(op, &SegmentMatmul::out);

  const Numbers weight = ValuesOf(op.weight);
  Numbers out(op.transpose_x ? segments * depth * width : rows * width);
  for (int64_t s = 0; s < segments; ++s) {
    for (auto row = static_cast<int64_t>(offsets[s]); row < offsets[s + 1]; ++row) {
      for (int64_t k = 0; k < depth; ++k) {
        for (int64_t j = 0; j < width; ++j) {
          const int64_t in_matrix = s * depth * width + (op.transpose_weight ? j * depth + k : k * width + j);
          const int64_t in_row = row * width + j;
          out[op.transpose_x ? in_matrix : in_row] += x[row * depth + k] * weight[op.transpose_x ? in_row : in_matrix];
        }
      }
    }
  }
  ExpectClose("out", op.out, out);

  trial.Corrupt(op.indptr, rows + 1);
  ExpectText(trial.Error(op, &SegmentMatmul::out), "segment_matmul: indptr[");
}

}  // namespace gnn::test
