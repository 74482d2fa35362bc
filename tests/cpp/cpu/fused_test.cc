// The primitives that only the layers run, on CPU.
#include "kernel/common/ops/bias_relu.h"
#include "kernel/common/ops/dense_product.h"
#include "kernel/common/ops/spmm_add.h"
#include "tests/cpp/primitives/reference.h"

namespace gnn::test {
namespace {

Numbers Finished(Numbers rows, const OptionalArray &bias, bool relu) {
  const Numbers added = bias ? ValuesOf(*bias) : Numbers{0};
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i] += added[i % added.size()];
    if (relu && rows[i] < 0) rows[i] = 0;
  }
  return rows;
}

}  // namespace

KERNEL_TEST(DenseProducts, 24) {
  int64_t rows, depth, width;
  do {
    rows = trial.Pick<int64_t>({0, 1, 7, 60, 300, 1100});
    depth = trial.Pick<int64_t>({0, 3, 64, 201, 1100}), width = trial.Width();
  } while (!trial.Suits(rows * depth * width / 8));

  DenseProduct op;
  const int64_t form = trial.Below(3), share = trial.Pick<int64_t>({1, 40});
  op.transpose_x = form == 1, op.transpose_weight = form == 2, op.relu = form != 1 && trial.OneIn(2);
  const DType dtype = trial.FloatType();
  Numbers x = ValuesOf(trial.Random(dtype, {rows, depth}));
  for (auto &value : x) value = trial.OneIn(share) ? value : 0;
  op.x = trial.Make(dtype, {rows, depth}, x);
  op.weight = trial.Random(dtype, form == 1   ? Shape{rows, width}
                                  : form == 2 ? Shape{width, depth}
                                              : Shape{depth, width});
  if (form != 1 && trial.OneIn(2)) op.bias = trial.Random(dtype, {width});
  trial.Run(op, &DenseProduct::out);

  const Numbers weight = ValuesOf(op.weight);
  Numbers out((form == 1 ? depth : rows) * width);
  for (int64_t i = 0; i < rows; ++i) {
    for (int64_t k = 0; k < depth; ++k) {
      for (int64_t j = 0; j < width; ++j) {
        const int64_t in_matrix = form == 2 ? j * depth + k : k * width + j, in_row = i * width + j;
        out[form == 1 ? in_matrix : in_row] += x[i * depth + k] * weight[form == 1 ? in_row : in_matrix];
      }
    }
  }
  ExpectClose("out", op.out, Finished(out, op.bias, op.relu));
}

KERNEL_TEST(GatedRows, 12) {
  BiasRelu op;
  const DType dtype = trial.FloatType();
  op.x = trial.Random(dtype, {trial.Pick<int64_t>({1, 7, 900}), trial.Width()});
  op.bias = trial.Random(dtype, {op.x.shape[1]}), op.gate = trial.Random(dtype, op.x.shape), op.relu = trial.OneIn(2);
  trial.Run(op, &BiasRelu::out);

  Numbers out = Finished(ValuesOf(op.x), op.bias, op.relu);
  const Numbers gate = ValuesOf(*op.gate);
  for (size_t i = 0; i < out.size(); ++i) out[i] = gate[i] > 0 ? out[i] : 0;
  ExpectClose("out", op.out, out);
}

KERNEL_TEST(SumsWithOwnRows, 16) {
  const int64_t nodes = trial.Pick<int64_t>({1, 7, 400}), edges = 5 * nodes, width = trial.Width();
  const DType dtype = trial.FloatType();
  const Numbers offsets = trial.Offsets(nodes, edges);
  Numbers columns(edges);
  for (auto &column : columns) column = trial.Below(nodes);
  SpmmAdd op;
  op.indptr = trial.Make(trial.IndexType(), {nodes + 1}, offsets);
  op.indices = trial.Make(trial.IndexType(), {edges}, columns);
  op.x = trial.Random(dtype, {nodes, width}), op.addend = trial.Random(dtype, {nodes, width});
  op.eps = trial.Make(dtype, {1}, {0.5}), op.bias = trial.Random(dtype, {width});
  op.reduce = trial.OneIn(2) ? Reduce::kMean : Reduce::kSum, op.relu = trial.OneIn(2);
  if (trial.OneIn(2)) op.transpose_to = nodes;
  trial.Run(op, &SpmmAdd::out);

  const Numbers x = ValuesOf(op.x);
  Numbers out = ValuesOf(*op.addend);
  for (size_t i = 0; i < out.size(); ++i) out[i] += 1.5 * x[i];
  for (int64_t row = 0; row < nodes; ++row) {
    const auto count = op.reduce == Reduce::kMean ? offsets[row + 1] - offsets[row] : 1;
    for (auto edge = static_cast<int64_t>(offsets[row]); edge < offsets[row + 1]; ++edge) {
      int64_t to = row, from = static_cast<int64_t>(columns[edge]);
      if (op.transpose_to) std::swap(to, from);
      for (int64_t j = 0; j < width; ++j) out[to * width + j] += x[from * width + j] / count;
    }
  }
  ExpectClose("out", op.out, Finished(out, op.bias, op.relu));
}

}  // namespace gnn::test
