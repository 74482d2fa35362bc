// From segment numbers to offsets, in linear time.
#pragma once

#include <functional>

#include "kernel/cpu/engine/index/indices.h"

namespace gnn::cpu {

constexpr int64_t kSortBlock = 1024;

// place(first, count, slots): keys first to first + count, at most kSortBlock, belong at these slots of the order.
using Place = std::function<void(int64_t, int64_t, const int64_t *)>;

// A stable counting sort of keys that are checked to be below offsets.count - 1. Fills `offsets`, then calls `place`,
// if there is one, from several threads. Scratch memory is linear in the keys and the offsets. Padding takes the
// slots after the last offset.
void CountingSort(const Indices &keys, const Indices &offsets, const Place &place);

// The `place` that writes base + each key's position into `order`.
Place PlacePositions(const Indices &order, int64_t base = 0);

// The offsets of keys that are checked to be sorted, and below offsets.count - 1.
void SortedToOffsets(const Indices &keys, const Indices &offsets);

}  // namespace gnn::cpu
