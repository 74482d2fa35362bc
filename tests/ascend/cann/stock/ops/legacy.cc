// The legacy kernels that MindSpore launches by itself, such as for the seed of a gradient.
#include "stock/aclop.h"

namespace cann {

ACLOP(ZerosLike, Takes(kAny)) { Fill(out[0], 0); }
ACLOP(OnesLike, Takes(kAny)) { Fill(out[0], 1); }
ACLOP(Fill, Takes(kIndices, kAny)) { Copy(out[0], in[1]); }

}  // namespace cann
