// A counting sort like that of engine/index/sort.h, which checks both ends and finds each key as it goes, and so needs
// no list of keys. Dropped edges sort as one row past the last.
#include "kernel/common/ops/edge_index_to_csr.h"

#include <algorithm>
#include <utility>

#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/engine/kernel.h"

namespace gnn::cpu {
namespace {

// Names the first bad entry, whichever thread met one.
[[noreturn]] void FailBadEnd(const EdgeIndexToCsr &op) {
  const Indices ends(op.edge_index, op.caller, "edge_index");
  const auto size_at = [&](int64_t at) { return at < ends.count / 2 ? op.num_sources : op.num_targets; };
  int64_t at = 0;
  while (at < ends.count - 1 && ends[at] < size_at(at) && (ends[at] >= 0 || op.ignore_negative)) ++at;
  FailOutOfRange(ends.Entry(at), size_at(at));
}

// Calls visit(edge, source, row) for the edges from `begin` to `end`.
template <class T, class Visit>
void ForEachEdge(const EdgeIndexToCsr &op, int64_t begin, int64_t end, Visit visit) {
  const T *const source = op.edge_index.As<T>(), *const target = source + op.edge_index.shape[1];
  const int64_t sources = op.num_sources, targets = op.num_targets;
  const bool drops_loops = op.add_self_loops;
  for (int64_t edge = begin; edge < end; ++edge) {
    const int64_t from = source[edge], to = target[edge];
    if (static_cast<uint64_t>(from) < static_cast<uint64_t>(sources) &&
        static_cast<uint64_t>(to) < static_cast<uint64_t>(targets)) {
      visit(edge, from, drops_loops && from == to ? targets : to);
    } else if (op.ignore_negative && from < sources && to < targets) {
      visit(edge, -1, targets);
    } else {
      FailBadEnd(op);
    }
  }
}

template <class T>
void FindOrigins(const EdgeIndexToCsr &op) {
  const T *const indptr = op.indptr.As<T>(), *const indices = op.indices.As<T>(), *const perm = op.perm.As<T>();
  T *const origin = op.origin.As<T>();
  const int64_t edges = op.edge_index.shape[1], kept = indptr[op.num_targets], all = op.perm.Count();
  ParallelRanges(kept, 2 * sizeof(T), [=](int64_t begin, int64_t end) {
    for (int64_t slot = begin; slot < end; ++slot) origin[slot] = perm[slot] < edges ? perm[slot] : -1;
  });
  for (int64_t slot = kept; slot < all; ++slot) {
    origin[slot] = -1;
    if (indices[slot] >= 0) origin[indptr[indices[slot] + 1] - 1] = perm[slot];
  }
}

template <class T>
void Sort(const EdgeIndexToCsr &op) {
  T *const indptr = op.indptr.As<T>(), *const indices = op.indices.As<T>(), *const perm = op.perm.As<T>();
  const int64_t edges = op.edge_index.shape[1], loops = op.perm.Count() - edges, rows = op.num_targets + 1;
  const int64_t chunks = std::min({TaskCount(edges * 4 * sizeof(T)), int64_t{NumThreads()}, 1 + 2 * edges / rows});
  const Buffer<T> tables(chunks * rows);

  ParallelFor(chunks, [&](int64_t chunk) {
    T *const table = tables.get() + chunk * rows;
    std::fill_n(table, rows, 0);
    ForEachEdge<T>(op, edges * chunk / chunks, edges * (chunk + 1) / chunks,
                   [=](int64_t, int64_t, int64_t row) { ++table[row]; });
  });
  T total = 0, *const counts = tables.get();
  for (int64_t row = 0; row < rows; ++row) {
    indptr[row] = total;
    for (int64_t chunk = 0; chunk < chunks; ++chunk) total += std::exchange(counts[chunk * rows + row], total);
    if (row >= loops) continue;
    indices[total] = row;
    perm[total++] = edges + row;
  }
  ParallelFor(chunks, [&](int64_t chunk) {
    ForEachEdge<T>(op, edges * chunk / chunks, edges * (chunk + 1) / chunks,
                   [=, table = counts + chunk * rows](int64_t edge, int64_t source, int64_t row) {
                     const T slot = table[row]++;
                     indices[slot] = source;
                     perm[slot] = edge;
                   });
  });
  if (op.with_origin) FindOrigins<T>(op);
}

}  // namespace

GNN_SCALAR_KERNEL(EdgeIndexToCsr, op) { op.edge_index.dtype == DType::kInt64 ? Sort<int64_t>(op) : Sort<int32_t>(op); }

}  // namespace gnn::cpu
