#include "kernel/cpu/engine/index/sort.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "kernel/cpu/runtime/buffer.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {
namespace {

// Each chunk of the keys counts into a table of its own. A stable order is unique, so the chunks may follow the
// threads.
template <class Count>
void Sort(const Indices &keys, const Indices &offsets, const Place &place) {
  const int64_t size = offsets.count - 1, buckets = size + keys.is_padded;
  const int64_t chunks =
      std::min({TaskCount(keys.count * 8), int64_t{NumThreads()}, 1 + 2 * keys.count / (buckets + 1)});
  const Buffer<Count> tables(chunks * buckets);
  const auto for_each_block = [&](int64_t chunk, auto body) {
    int64_t block[kSortBlock];
    const int64_t end = keys.count * (chunk + 1) / chunks;
    for (int64_t first = keys.count * chunk / chunks; first < end; first += kSortBlock) {
      const int64_t count = std::min(kSortBlock, end - first);
      keys.ReadBelow(size, first, count, block);
      body(first, count, block);
    }
  };

  ParallelFor(chunks, [&](int64_t chunk) {
    Count *const table = tables.get() + chunk * buckets;
    std::fill_n(table, buckets, 0);
    for_each_block(chunk, [table](int64_t, int64_t count, const int64_t *block) {
      ForEachKey(block, count, [=](int64_t, int64_t key) GNN_LAMBDA { ++table[key]; });
    });
  });
  offsets.Visit([=, all = tables.get()](auto *out) {
    Count total = 0;
    for (int64_t bucket = 0; bucket < buckets; ++bucket) {
      out[bucket] = total;
      for (int64_t chunk = 0; chunk < chunks; ++chunk) total += std::exchange(all[chunk * buckets + bucket], total);
    }
    if (buckets == size) out[size] = total;
  });
  if (!place) return;
  ParallelFor(chunks, [&](int64_t chunk) {
    for_each_block(chunk, [&, table = tables.get() + chunk * buckets](int64_t first, int64_t count, int64_t *block) {
      ForEachKey(block, count, [=](int64_t i, int64_t key) GNN_LAMBDA { block[i] = table[key]++; });
      place(first, count, block);
    });
  });
}

}  // namespace

void CountingSort(const Indices &keys, const Indices &offsets, const Place &place) {
  if (keys.count <= std::numeric_limits<uint32_t>::max()) return Sort<uint32_t>(keys, offsets, place);
  Sort<uint64_t>(keys, offsets, place);
}

Place PlacePositions(const Indices &order, int64_t base) {
  return [order, base](int64_t first, int64_t count, const int64_t *slots) {
    order.Visit([=](auto *out) {
      ForEachKey(slots, count, [=](int64_t i, int64_t slot) GNN_LAMBDA { out[slot] = base + first + i; });
    });
  };
}

void SortedToOffsets(const Indices &keys, const Indices &offsets) {
  const int64_t buckets = offsets.count - 1;
  keys.CheckSortedBelow(buckets);
  offsets.Visit([&](auto *out) {
    using Offset = std::decay_t<decltype(*out)>;
    out[0] = 0;
    ParallelRanges(buckets, 4 + 4 * keys.count / offsets.count, [&](int64_t begin, int64_t end) {
      // Each key overwrites its bucket's end, with no branch to mispredict; empty buckets then copy their neighbour's.
      const int64_t first = keys.UpperBound(begin - 1), last = keys.UpperBound(end - 1);
      std::fill(out + begin + 1, out + end + 1, 0);
      keys.Visit([=](const auto *key) {
        ForEachKey(key + first, last - first,
                   [=](int64_t i, int64_t bucket) GNN_LAMBDA { out[bucket + 1] = first + i + 1; });
      });
      auto running = static_cast<Offset>(first);
      for (int64_t bucket = begin; bucket < end; ++bucket)
        out[bucket + 1] = running = std::max(running, out[bucket + 1]);
    });
  });
}

}  // namespace gnn::cpu
