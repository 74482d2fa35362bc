#include "kernel/common/ops/add_sample.h"

#include "infer/rules/checks.h"

namespace gnn {

void AddSample::Infer() {
  const Checker check(caller);
  check.Numeric("src1", src1);
  check.SameDType("src2", src2, "src1", src1.dtype);
  check.Output(out, src1.dtype, check.HasShape("src2", src2, src1.shape));
}

}  // namespace gnn
