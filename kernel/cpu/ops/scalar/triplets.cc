#include "kernel/common/ops/triplets.h"

#include <algorithm>
#include <array>

#include "kernel/common/drawing/sampling.h"
#include "kernel/common/ops/shifted_triplets.h"
#include "kernel/common/system/memory.h"
#include "kernel/cpu/engine/index/sort.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu {
namespace {

// What a read at random costs.
constexpr int64_t kBytesEach = 64;
// A longer row is searched, not scanned, so that counting costs little even where the result is too large to make.
constexpr int64_t kLongestScanned = 64;

// The edges that end at each node, in order. A Source says where one comes from: a node, or an image of one.
template <class Source>
class Arrivals {
 public:
  template <class SourceOf>
  Arrivals(const SourceOf &source_of, const Indices &targets, int64_t nodes)
      : offsets_(nodes + 1),
        edge_(targets.count),
        source_(targets.count),
        run_end_(targets.count),
        sorted_(targets.count) {
    CountingSort(targets, {offsets_.get(), true, nodes + 1}, [&](int64_t first, int64_t count, const int64_t *slots) {
      for (int64_t i = 0; i < count; ++i) edge_[slots[i]] = first + i, source_[slots[i]] = source_of(first + i);
    });
    ParallelRanges(nodes, 8 + 32 * targets.count / nodes, [&](int64_t first, int64_t last) {
      for (int64_t node = first; node < last; ++node) Prepare(offsets_[node], offsets_[node + 1]);
    });
  }

  int64_t Count(int64_t node) const { return offsets_[node + 1] - offsets_[node]; }
  int64_t CountFrom(int64_t node, const Source &source) const {
    const int64_t begin = offsets_[node], end = offsets_[node + 1];
    if (end - begin <= kLongestScanned) return std::count(&source_[begin], &source_[end], source);
    const auto [first, last] = std::equal_range(&sorted_[begin], &sorted_[end], source);
    return last - first;
  }

  template <class T>
  void List(int64_t node, const Source &except, T *out) const {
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

  Buffer<int64_t> offsets_, edge_;
  Buffer<Source> source_;
  // Past the repeats of an edge, which are thus left out in one step.
  Buffer<int64_t> run_end_;
  // The sources of each long row.
  Buffer<Source> sorted_;
};

// place(node, edge, sign) is the Source at one end of an edge, seen from the other: its source for 1, its target for
// -1.
template <class Op, class Place>
void ListTriplets(const Op &op, bool refuses_repeats, const Place &place) {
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
  const auto source_of = [&](int64_t edge) { return place(sources[edge], edge, 1); };
  const auto way_back = [&](int64_t edge) { return place(target[edge], edge, -1); };
  const Arrivals<decltype(source_of(0))> arrivals(source_of, targets, nodes);

  ParallelRanges(edges, kBytesEach, [&](int64_t begin, int64_t end) {
    for (int64_t edge = begin; edge < end; ++edge) {
      first[edge + 1] = 0;
      if (target[edge] < 0) continue;
      if (refuses_repeats && arrivals.CountFrom(target[edge], source_of(edge)) > 1) FailRepeated(ends.Entry(edge));
      first[edge + 1] = arrivals.Count(sources[edge]) - arrivals.CountFrom(sources[edge], way_back(edge));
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
        arrivals.List(sources[edge], way_back(edge), earlier + first[edge]);
        std::fill(later + first[edge], later + first[edge + 1], edge);
      }
    });
    for (auto *row : {earlier, later}) std::fill(row + total, row + out.shape[1], -1);
  });
}

int64_t NodeAlone(int64_t node, int64_t, int) { return node; }

}  // namespace

GNN_SCALAR_KERNEL(Triplets, op) { ListTriplets(op, false, NodeAlone); }

GNN_SCALAR_KERNEL(ShiftedTriplets, op) {
  if (!op.shifts) return ListTriplets(op, true, NodeAlone);
  const Indices shifts(*op.shifts);
  ListTriplets(op, false, [&](int64_t node, int64_t edge, int sign) {
    // Unsigned, so that any shift has an opposite.
    std::array<uint64_t, 4> image{static_cast<uint64_t>(node)};
    for (int a = 0; a < 3; ++a) image[a + 1] = static_cast<uint64_t>(shifts[3 * edge + a]) * sign;
    return image;
  });
}

}  // namespace gnn::cpu
