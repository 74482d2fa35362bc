// A stable sort of an index.
#pragma once

#include "kernel/ascend/host/job.h"

namespace gnn::ascend {

// Each run of `keys` is sorted on its own.
struct SortKeys {
  LanedIndex keys;
  int64_t runs, length;
  // Keys are clamped to [0, top].
  int64_t top;
  // Optional, for one run: the keys that no segment covers count as `top`.
  Segments within;
  // Whether a negative key is padding, which counts as `top`.
  bool is_padded;
};

// [runs, length] each, and dense: the keys in order, and the position in its run that each came from.
struct Sorted {
  IndexArray keys, order;
};

// Equal keys keep the order of their positions, or, for one run, the order that they have in `minor`.
Sorted Sort(Job &job, const SortKeys &keys, const Sorted &minor = {});

// The largest `top` that one pass takes.
constexpr int64_t kMostInOnePass = (int64_t{1} << 30) - 1;

// out[s] = how many keys are below s, for s from 0 to `segments`, which is at least `top`.
struct KeyOffsets {
  IndexArray out;
  int64_t segments;
};

// Sorts one dense run into the caller's arrays, of which `out.keys` may be absent. If there is a `carried`, whose
// entries must fit int32, it also writes carried_out[i] = carried[out.order[i]], which is cheaper than gathering.
void SortInto(Job &job, const SortKeys &keys, Sorted out, const KeyOffsets &offsets, const IndexArray &carried = {},
              const IndexArray &carried_out = {});

}  // namespace gnn::ascend
