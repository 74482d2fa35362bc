#include "kernel/common/ops/random_walk.h"

#include <algorithm>

#include "kernel/cpu/engine/drawing/row_finder.h"
#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu {
namespace {

// What a read at random costs.
constexpr int64_t kBytesEach = 64;
// Each read of a walk waits for the one before. So many walks go in step, that their reads are in flight at once.
// Groups do not follow the threads, and so neither does which fault is met first.
constexpr int64_t kGroup = 32;

__attribute__((noinline)) void FailRow(const Indices &indptr, int64_t node, int64_t edges) {
  for (const int64_t at : {node, node + 1}) {
    if (indptr[at] < 0) FailNegative(indptr.Entry(at));
    if (indptr[at] > edges) FailPastEnd(indptr.Entry(at), edges, "entries of indices");
  }
  FailUnsorted(indptr.Entry(node + 1), indptr[node]);
}

struct Walk {
  Random random{0, 0};
  WalkRow before, row;
  int64_t node, edge;
};

template <class Offset, class T>
class Walker {
 public:
  Walker(const RandomWalk &op, const Indices &indptr, const Indices &indices)
      : op_(op),
        indptr_(indptr),
        indices_(indices),
        bias_(BiasOf(op.p_bits, op.q_bits)),
        finder_(op.indices.As<T>(), indices.count, bias_.is_even ? 0 : op.out.Count()) {}

  void Run(int64_t first, int64_t count) {
    const Offset *const offsets = op_.indptr.As<Offset>();
    const T *const ends = op_.indices.As<T>();
    const int64_t nodes = indptr_.count - 1, edges = indices_.count, width = op_.walk_length + 1;
    const int64_t seed = Indices(op_.seed)[0];
    const Indices start(op_.start);
    T *const out = op_.out.As<T>() + first * width;
    Walk walks[kGroup];
    for (int64_t i = 0; i < count; ++i) {
      walks[i] = {Random(seed, first + i), {}, {}, start[first + i], 0};
      out[i * width] = static_cast<T>(walks[i].node);
    }
    for (int64_t step = 1; step < width; ++step) {
      for (int64_t i = 0; i < count; ++i) {
        Walk &walk = walks[i];
        const int64_t begin = offsets[walk.node], end = offsets[walk.node + 1];
        if (begin < 0 || end < begin || end > edges) FailRow(indptr_, walk.node, edges);
        walk.before = walk.row;
        walk.row = {walk.node, begin, end - begin};
        walk.edge = ProposeEdge(walk.random, walk.row);
        __builtin_prefetch(ends + walk.edge);
      }
      if (step > 1 && !bias_.is_even) Judge(walks, count);
      for (int64_t i = 0; i < count; ++i) {
        Walk &walk = walks[i];
        if (walk.row.length != 0) walk.node = ends[walk.edge];
        if (walk.node < 0 || walk.node >= nodes) FailOutOfRange(indices_.Entry(walk.edge), nodes);
        __builtin_prefetch(offsets + walk.node);
        out[i * width + step] = static_cast<T>(walk.node);
      }
    }
  }

 private:
  // Replaces each proposed edge until one is accepted.
  void Judge(Walk *walks, int64_t count) {
    Walk *waiting[kGroup];
    int64_t left = 0;
    for (int64_t i = 0; i < count; ++i) waiting[left] = walks + i, left += walks[i].row.length > 1;
    for (int64_t proposals = 1; left > 0; ++proposals) {
      int64_t refused = 0;
      for (int64_t i = 0; i < left; ++i) {
        waiting[refused] = waiting[i];
        refused += !AcceptsEdge(waiting[i]->random, finder_, bias_, waiting[i]->before, waiting[i]->edge);
      }
      left = 0;
      for (int64_t i = 0; i < refused; ++i) {
        Walk &walk = *waiting[i];
        if (proposals == MostProposals(walk.before, walk.row)) {
          walk.edge = CountedEdge(walk.random, finder_, bias_, walk.before, walk.row);
        } else {
          walk.edge = ProposeEdge(walk.random, walk.row);
          __builtin_prefetch(op_.indices.As<T>() + walk.edge);
          waiting[left++] = &walk;
        }
      }
    }
  }

  const RandomWalk &op_;
  const Indices &indptr_, &indices_;
  const WalkBias bias_;
  RowFinder<T> finder_;
};

}  // namespace

GNN_SCALAR_KERNEL(RandomWalk, op) {
  const Indices indptr(op.indptr, op.caller, "indptr"), indices(op.indices, op.caller, "indices");
  const Indices start(op.start, op.caller, "start");
  if (start.count == 0) return;
  for (int64_t i = 0; i < start.count; ++i) {
    if (start[i] < 0 || start[i] >= indptr.count - 1) FailOutOfRange(start.Entry(i), indptr.count - 1);
  }
  indptr.Visit([&](auto *offsets) {
    indices.Visit([&](auto *ends) {
      Walker<std::decay_t<decltype(*offsets)>, std::decay_t<decltype(*ends)>> walker(op, indptr, indices);
      const int64_t groups = (start.count + kGroup - 1) / kGroup;
      ParallelRanges(groups, kGroup * (op.walk_length + 1) * kBytesEach, [&](int64_t begin, int64_t end) {
        for (int64_t first = begin * kGroup; first < end * kGroup; first += kGroup) {
          walker.Run(first, std::min(kGroup, start.count - first));
        }
      });
    });
  });
}

}  // namespace gnn::cpu
