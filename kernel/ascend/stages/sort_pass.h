// One pass of a sort (sort.h), on the vector unit.
#pragma once

#include "kernel/ascend/stages/sort.h"

namespace gnn::ascend {

// An array that moves with the keys. When `in` is absent, it is the positions.
struct Payload {
  IndexArray in, out;
};

// `keys` is one dense run, with a top of at most kMostInOnePass. `sorted_keys`, `second` and `offsets` may be absent.
void SortPass(Job &job, const SortKeys &keys, const IndexArray &sorted_keys, const Payload &first,
              const Payload &second = {}, const KeyOffsets &offsets = {});

}  // namespace gnn::ascend
