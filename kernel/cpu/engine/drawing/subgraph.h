#pragma once

#include "kernel/common/ops/selective_sample.h"
#include "kernel/cpu/engine/drawing/hubs.h"

namespace gnn::cpu {

// SelectiveSample's kernel. With `hubs`, long weighted rows give other draws, which have the same chances.
void SampleSubgraph(const SelectiveSample &op, Hubs *hubs);

}  // namespace gnn::cpu
