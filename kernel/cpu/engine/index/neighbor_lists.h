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
  struct List {
    const int32_t *ids;
    int64_t count;
  };

  // `result_bytes` is what the op's results take for one neighbour.
  NeighborLists(const std::string &caller, int64_t queries, std::optional<int64_t> size, int64_t result_bytes);

  // One thread's part.
  class Writer {
   public:
    explicit Writer(NeighborLists &lists) : lists_(lists), is_storing_(lists.is_storing_) {}

    GNN_INLINE bool IsStoring() const { return is_storing_; }
    // Where to write the next list, while it is storing.
    GNN_INLINE int32_t *Room(int64_t count) {
      if (end_ - next_ < count) TakeChunk(count);
      return next_;
    }
    GNN_INLINE void Expect(int64_t query) const { __builtin_prefetch(&lists_.lists_[query], 1); }
    GNN_INLINE void Add(int64_t query, int64_t count) {
      lists_.lists_[query] = {next_, count};
      if (is_storing_) next_ += count;
      ++queries_;
      if ((found_ += count) >= kFoundPerFlush) Flush();
    }
    // Must be called after the last Add.
    void Flush();

   private:
    static constexpr int64_t kFoundPerFlush = 1 << 20;

    void TakeChunk(int64_t count);

    NeighborLists &lists_;
    bool is_storing_;
    int32_t *next_ = nullptr, *end_ = nullptr;
    int64_t chunk_ = 1 << 10, queries_ = 0, found_ = 0;
  };

  // After a search: whether it only counted lists that turn out to fit, and so must be made again.
  bool NeedsAnotherPass();

  int64_t total() const { return found_; }

  // Calls body(query, list, the place of its first neighbour in the results) for every query, on several threads.
  template <class Body>
  void ForEach(const Body &body) const;
  // A list that ForEach has fetched by the time it gives `query`, and has yet to give.
  GNN_INLINE List Soon(int64_t query) const { return query + 2 < queries_ ? lists_[query + 2] : List{}; }

 private:
  bool Fits(int64_t neighbors) const;
  // Splits the queries into ranges, and gives the first query and place of each, and then the ends.
  std::vector<std::pair<int64_t, int64_t>> Ranges() const;

  const std::string &caller_;
  const int64_t queries_, result_bytes_;
  const std::optional<int64_t> size_;
  Buffer<List> lists_;
  std::mutex mutex_;
  std::vector<Buffer<int32_t>> chunks_;
  std::atomic<bool> is_storing_{true};
  bool is_known_to_fit_ = false;
  int64_t answered_ = 0, found_ = 0;
};

template <class Body>
void NeighborLists::ForEach(const Body &body) const {
  constexpr int64_t kLead = 16;
  const auto ranges = Ranges();
  ParallelFor(ranges.size() - 1, [&](int64_t task) {
    const int64_t end = ranges[task + 1].first;
    for (auto [query, place] = ranges[task]; query < end; place += lists_[query++].count) {
      const List later = query + kLead < end ? lists_[query + kLead] : List{};
      if (later.count > 0) {
        for (const int64_t at : {int64_t{0}, later.count / 2, later.count - 1}) __builtin_prefetch(later.ids + at);
      }
      body(query, lists_[query], place);
    }
  });
}

}  // namespace gnn::cpu
