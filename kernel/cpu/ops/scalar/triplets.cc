#include "kernel/common/ops/triplets.h"

#include <algorithm>

#include "kernel/common/drawing/sampling.h"
#include "kernel/common/system/memory.h"
#include "kernel/cpu/engine/index/sort.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu {
namespace {

// What a read at random costs.
constexpr int64_t kBytesEach = 64;
// A longer row is searched, not scanned, so that counting costs little even where the result is too large to make.
constexpr int64_t kLongestScanned = 64;

// The edges that end at each node, in order.
class Arrivals {
 public:
  Arrivals(const Indices &sources, const Indices &targets, int64_t nodes)
      : offsets_(nodes + 1),
        edge_(sources.count),
        source_(sources.count),
        run_end_(sources.count),
        sorted_(sources.count) {
    CountingSort(targets, {offsets_.get(), true, nodes + 1}, [&](int64_t first, int64_t count, const int64_t *slots) {
      for (int64_t i = 0; i < count; ++i) edge_[slots[i]] = first + i, source_[slots[i]] = sources[first + i];
    });
    ParallelRanges(nodes, 8 + 32 * sources.count / nodes, [&](int64_t first, int64_t last) {
      for (int64_t node = first; node < last; ++node) Prepare(offsets_[node], offsets_[node + 1]);
    });
  }

  // How many reach `node` from anywhere but `except`.
  int64_t Count(int64_t node, int64_t except) const {
    const int64_t begin = offsets_[node], end = offsets_[node + 1];
    if (end - begin <= kLongestScanned) return end - begin - std::count(&source_[begin], &source_[end], except);
    const auto [first, last] = std::equal_range(&sorted_[begin], &sorted_[end], except);
    return end - begin - (last - first);
  }

  template <class T>
  void List(int64_t node, int64_t except, T *out) const {
    for (int64_t at = offsets_[node], end = offsets_[node + 1]; at < end;) {
      if (source_[at] == except) {
        at = run_end_[at];
      } else {
        *out++ = static_cast<T>(edge_[at++]);
      }
    }
  }

 private:
  void Prepare(int64_t begin, int64_t end) {
    for (int64_t at = end - 1; at >= begin; --at) {
      run_end_[at] = at + 1 < end && source_[at + 1] == source_[at] ? run_end_[at + 1] : at + 1;
    }
    if (end - begin > kLongestScanned)
      std::sort(&sorted_[begin], std::copy(&source_[begin], &source_[end], &sorted_[begin]));
  }

  Buffer<int64_t> offsets_, edge_, source_;
  // Past the repeats of an edge, which are thus left out in one step.
  Buffer<int64_t> run_end_;
  // The sources of each long row.
  Buffer<int64_t> sorted_;
};

}  // namespace

GNN_SCALAR_KERNEL(Triplets, op) {
  const int64_t edges = op.edge_index.shape[1];
  const Indices ends(op.edge_index, op.caller, "edge_index");
  ParallelRanges(ends.count, 8, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      if (ends[i] >= op.num_nodes || (ends[i] < 0 && !op.ignore_negative)) FailOutOfRange(ends.Entry(i), op.num_nodes);
    }
  });

  const Indices sources = ends.Slice(0, edges);
  const Buffer<int64_t> target(edges), first(edges + 1);
  for (int64_t edge = 0; edge < edges; ++edge) target[edge] = sources[edge] < 0 ? -1 : ends[edges + edge];
  Indices targets(target.get(), true, edges);
  targets.is_padded = true;
  const int64_t nodes = std::max<int64_t>(op.num_nodes, 1);
  CheckAllocation(op.caller, "a table of the nodes", {nodes + 1}, 2 * sizeof(int64_t));
  const Arrivals arrivals(sources, targets, nodes);

  ParallelRanges(edges, kBytesEach, [&](int64_t begin, int64_t end) {
    for (int64_t edge = begin; edge < end; ++edge) {
      first[edge + 1] = target[edge] < 0 ? 0 : arrivals.Count(sources[edge], target[edge]);
    }
  });
  first[0] = 0;
  for (int64_t edge = 0; edge < edges; ++edge) first[edge + 1] = AddCounts(first[edge], first[edge + 1]);
  const int64_t total = first[edges];

  const Array out = SizeResult(op.caller, op.out, 1, total);
  Indices(out).Visit([&](auto *earlier) {
    auto *const later = earlier + out.shape[1];
    // The threads share the results evenly, and each takes the edges whose first result is in its share.
    ParallelRanges(total, 2 * sizeof(*earlier), [&](int64_t begin, int64_t end) {
      for (int64_t edge = std::lower_bound(&first[0], &first[edges], begin) - &first[0]; first[edge] < end; ++edge) {
        if (first[edge] == first[edge + 1]) continue;
        arrivals.List(sources[edge], target[edge], earlier + first[edge]);
        std::fill(later + first[edge], later + first[edge + 1], edge);
      }
    });
    for (auto *row : {earlier, later}) std::fill(row + total, row + out.shape[1], -1);
  });
}

}  // namespace gnn::cpu
