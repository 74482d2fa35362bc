#pragma once

#include "kernel/common/ops/neighbor_sample.h"
#include "kernel/cpu/engine/drawing/hubs.h"

namespace gnn::cpu {

// NeighborSample's kernel. With `hubs`, long weighted rows give other draws, which have the same chances.
void SampleSubgraph(const NeighborSample &op, Hubs *hubs);

}  // namespace gnn::cpu
