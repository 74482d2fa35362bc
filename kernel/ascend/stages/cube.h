// SegmentMatmul on the cube unit, through the vendor's grouped product.
#pragma once

#include "kernel/ascend/host/job.h"
#include "kernel/common/ops/segment_matmul.h"

namespace gnn::ascend {

// `segments` are the op's, checked. Returns false, with nothing enqueued, for what the vendor does not take.
bool MultiplyOnCube(Job &job, const SegmentMatmul &op, const Segments &segments);

}  // namespace gnn::ascend
