// A stable radix sort of an index into the workspace: one counting sort per byte of the key.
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
  // Optional, for one run: the largest key, on the device. It spares passes when `top` is only the dtype's limit.
  IndexArray largest;
  // Whether a negative key is padding, which counts as `top`.
  bool is_padded;
};

// [runs, length] each: the keys in order, and the position in its run that each came from.
struct Sorted {
  IndexArray keys, order;
};

// Equal keys keep the order of their positions, or, for one run, the order that they have in `minor`.
Sorted Sort(Job &job, const SortKeys &keys, const Sorted &minor = {});

}  // namespace gnn::ascend
