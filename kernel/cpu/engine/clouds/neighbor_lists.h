// Holds each query's neighbours from when they are found, in any order, until their number says where they go.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "kernel/common/array.h"
#include "kernel/cpu/runtime/buffer.h"
#include "kernel/cpu/runtime/threads.h"
#include "kernel/cpu/simd/unroll.h"

namespace gnn::cpu {

// Once the lists look set to outgrow `size` or the memory, they are only counted, so that the error comes quickly.
class NeighborLists {
 public:
  // As it is stored: the query, the count, and the neighbours. A negative query ends a chunk.
  struct List {
    const int32_t *words;
    GNN_INLINE int32_t query() const { return words[0]; }
    GNN_INLINE int64_t count() const { return words[1]; }
    GNN_INLINE const int32_t *ids() const { return words + 2; }
    GNN_INLINE List Next() const { return {ids() + count()}; }
  };

  // `result_bytes` is what the op's results take for one neighbour.
  NeighborLists(const std::string &caller, int64_t queries, std::optional<int64_t> size, int64_t result_bytes);

  // One thread's part.
  class Writer {
   public:
    explicit Writer(NeighborLists &lists) : lists_(lists), is_storing_(lists.is_storing_) {}

    GNN_INLINE bool IsStoring() const { return is_storing_; }
    GNN_INLINE void Expect(int32_t query) const { __builtin_prefetch(&lists_.places_[query + 1], 1); }
    // Where to write the next list's neighbours, while it is storing.
    GNN_INLINE int32_t *Room(int64_t count) {
      if (end_ - next_ < count + 3) TakeChunk(count + 3);
      return next_ + 2;
    }
    GNN_INLINE void Add(int32_t query, int64_t count) {
      lists_.places_[query + 1] = count;
      if (is_storing_) {
        next_[0] = query, next_[1] = static_cast<int32_t>(count);
        *(next_ += count + 2) = -1;
      }
      ++queries_;
      if ((found_ += count) >= kFoundPerFlush) Flush();
    }
    // Must be called after the last Add.
    void Flush();

   private:
    static constexpr int64_t kFoundPerFlush = 1 << 20;

    void TakeChunk(int64_t words);

    NeighborLists &lists_;
    bool is_storing_;
    int32_t *next_ = nullptr, *end_ = nullptr;
    int64_t chunk_ = 1 << 10, queries_ = 0, found_ = 0;
  };

  // Ends a search, and says whether it only counted lists that turn out to fit, and so must be made again.
  bool NeedsAnotherPass();

  int64_t total() const { return found_; }

  // Sets each edge's query in one row of a [2, E] index, and pads both rows.
  void WriteQueries(const Array &edges, int64_t row) const;

  // Calls write(list, the place of its first neighbour in the results) for each list, on several threads, and
  // prefetch(list, place) a little before. They come as they were found, so that neighbouring lists share their points.
  template <class Prefetch, class Write>
  void ForEach(const Prefetch &prefetch, const Write &write) const;

 private:
  bool Fits(int64_t neighbors) const;

  const std::string &caller_;
  const int64_t queries_, result_bytes_;
  const std::optional<int64_t> size_;
  // Each query's count, one entry on, until the search ends.
  Buffer<int64_t> places_;
  std::mutex mutex_;
  std::vector<Buffer<int32_t>> chunks_;
  std::atomic<bool> is_storing_{true};
  bool is_known_to_fit_ = false;
  int64_t answered_ = 0, found_ = 0;
};

// The start of a run that is about to be written. The hardware follows a longer one by itself.
template <class T>
GNN_INLINE void PrefetchRun(T *run, int64_t count) {
  constexpr int64_t kLine = 64 / sizeof(T), kMost = 32 * kLine;
  for (int64_t i = 0; i < count && i < kMost; i += kLine) __builtin_prefetch(run + i, 1);
  __builtin_prefetch(run + count, 1);
}

template <class Prefetch, class Write>
void NeighborLists::ForEach(const Prefetch &prefetch, const Write &write) const {
  constexpr int kPlaceLead = 16, kLead = 4;
  const int64_t *const places = places_.get();
  const auto write_chunk = [&](int64_t chunk) {
    List now{chunks_[chunk].get()}, soon = now, later = now;
    for (int64_t step = 0; now.query() >= 0; ++step) {
      if (later.query() >= 0) __builtin_prefetch(places + later.query()), later = later.Next();
      if (step >= kPlaceLead - kLead && soon.query() >= 0) prefetch(soon, places[soon.query()]), soon = soon.Next();
      if (step >= kPlaceLead) write(now, places[now.query()]), now = now.Next();
    }
  };
  if (TaskCount(found_ * result_bytes_) > 1) return ParallelFor(chunks_.size(), write_chunk);
  for (size_t chunk = 0; chunk < chunks_.size(); ++chunk) write_chunk(chunk);
}

}  // namespace gnn::cpu
