#include "kernel/common/ops/add_sample.h"

#include "tests/cpp/primitives/reference.h"

namespace gnn::test {

KERNEL_TEST(Additions, 40) {
  AddSample op;
  const int64_t count = trial.IsLarge() ? 200003 : trial.Pick<int64_t>({0, 1, 33, 3100, 50001});
  op.src1 = trial.Random(trial.AnyType(), {count}, {kInf, -kInf, kNaN});
  op.src2 = trial.Random(op.src1.dtype, op.src1.shape, {kInf});
  trial.Run(op, &AddSample::out);
  Numbers out = ValuesOf(op.src1);
  const Numbers other = ValuesOf(op.src2);
  for (size_t i = 0; i < out.size(); ++i) out[i] = ReduceValues(Reduce::kSum, op.out.dtype, {out[i], other[i]}).value;
  ExpectEqual("out", op.out, out);
}

}  // namespace gnn::test
