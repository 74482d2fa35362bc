// `set_data`, and so `load_param_into_net`, gives a Parameter new storage. A graph that ms.jit compiled is not told,
// and goes on with the old.
#pragma once

namespace gnn::pyboost {

// From here on, a graph takes its Parameters again when one has new storage. False if this build of MindSpore cannot
// be made to.
bool KeepWeightsFresh();

}  // namespace gnn::pyboost
