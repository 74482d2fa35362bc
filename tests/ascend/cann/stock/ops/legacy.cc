// The legacy kernels that MindSpore itself puts into a graph. The dtypes are those of their
// prototypes in GE.
#include "stock/aclop.h"

namespace cann {

ACLOP(ZerosLike, Takes(kAny)) { Fill(out[0], 0); }
ACLOP(TensorMove, Takes(kAny)) { Copy(out[0], in[0]); }
ACLOP(OnesLike, Takes(kAny)) { Fill(out[0], 1); }

ACLOP(AddN, Takes(kNumbers)) {
  Numbers sums(out[0].Size());
  for (const Tensor &term : in) {
    std::transform(sums.begin(), sums.end(), term.Broadcast(out[0].shape).Read().begin(), sums.begin(), std::plus());
  }
  out[0].Write(sums);
}

}  // namespace cann
