#include "kernel/common/ops/index_size.h"

#include "infer/rules/segments.h"

namespace gnn {

void IndexSize::Infer() {
  const Checker check(caller);
  check.Enum("layout", layout, Layout::kPaddedScatter);
  check.Index(IndexName(layout), index);
  check.Output(out, DType::kInt64, {});
}

}  // namespace gnn
