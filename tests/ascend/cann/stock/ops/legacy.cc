// The legacy kernels that MindSpore itself puts into a graph, and those of its Dense. The dtypes are those of their
// prototypes in GE.
#include "stock/aclop.h"

namespace cann {

ACLOP(ZerosLike, Takes(kAny)) { Fill(out[0], 0); }
ACLOP(Cast, Takes(kAny)) { Copy(out[0], in[0]); }
ACLOP(TensorMove, Takes(kAny)) { Copy(out[0], in[0]); }
ACLOP(OnesLike, Takes(kAny)) { Fill(out[0], 1); }
ACLOP(Assign, Takes(kAny)) { Copy(in[0], in[1]), Copy(out[0], in[1]); }

ACLOP(AddN, Takes(kNumbers)) {
  Numbers sums(out[0].Size());
  for (const Tensor &term : in) {
    std::transform(sums.begin(), sums.end(), term.Broadcast(out[0].shape).Read().begin(), sums.begin(), std::plus());
  }
  out[0].Write(sums);
}

// For a matrix, whose channels are its columns in either data_format.
ACLOP(BiasAdd, Takes(kNumbers)) { Map(out[0], in[0], in[1], std::plus()); }
ACLOP(BiasAddGrad, Takes(kNumbers)) {
  const Numbers terms = in[0].Read();
  Numbers sums(out[0].Size());
  for (size_t i = 0; i < terms.size(); ++i) sums[i % sums.size()] += terms[i];
  out[0].Write(sums);
}

}  // namespace cann
