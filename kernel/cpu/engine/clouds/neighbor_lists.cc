#include "kernel/cpu/engine/clouds/neighbor_lists.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernel/common/error.h"
#include "kernel/common/system/memory.h"
#include "kernel/cpu/engine/index/indices.h"

namespace gnn::cpu {

NeighborLists::NeighborLists(const std::string &caller, int64_t queries, std::optional<int64_t> size,
                             int64_t result_bytes)
    : caller_(caller), queries_(queries), result_bytes_(result_bytes), size_(size), places_(queries + 1) {
  std::fill_n(places_.get(), queries + 1, 0);
}

void NeighborLists::Writer::TakeChunk(int64_t words) {
  chunk_ = std::min<int64_t>(4 * chunk_, 1 << 20);
  Buffer<int32_t> chunk(std::max(chunk_, 2 * words));
  next_ = chunk.get(), end_ = next_ + std::max(chunk_, 2 * words);
  const std::lock_guard lock(lists_.mutex_);
  lists_.chunks_.push_back(std::move(chunk));
}

void NeighborLists::Writer::Flush() {
  NeighborLists &all = lists_;
  const std::lock_guard lock(all.mutex_);
  all.found_ += std::exchange(found_, 0), all.answered_ += std::exchange(queries_, 0);
  if (all.is_known_to_fit_ || all.answered_ == 0) return;
  const auto expected = static_cast<int64_t>(static_cast<double>(all.found_) / all.answered_ * all.queries_);
  if (!all.Fits(all.found_)) {
    FailValue(all.caller_, "an output of about ", expected, " edges is too large for the memory here");
  }
  if (all.is_storing_ && (all.size_ ? all.found_ > *all.size_ : !all.Fits(expected))) all.is_storing_ = false;
  is_storing_ = all.is_storing_;
}

bool NeighborLists::Fits(int64_t neighbors) const {
  try {
    CheckAllocation(caller_, "an output", {neighbors}, result_bytes_ + sizeof(int32_t));
    return true;
  } catch (const Error &) {
    return false;
  }
}

bool NeighborLists::NeedsAnotherPass() {
  if (is_storing_) std::partial_sum(&places_[0], &places_[queries_ + 1], &places_[0]);
  if (is_storing_ || (size_ && found_ > *size_)) return false;
  chunks_.clear();
  answered_ = found_ = 0;
  return is_storing_ = is_known_to_fit_ = true;
}

void NeighborLists::WriteQueries(const Array &edges, int64_t row) const {
  Indices(edges).Visit([&](auto *values) {
    auto *const own = values + row * edges.shape[1];
    ParallelRanges(queries_, 8 + 8 * found_ / (queries_ + 1), [&](int64_t begin, int64_t end) {
      for (int64_t query = begin; query < end; ++query)
        std::fill(own + places_[query], own + places_[query + 1], query);
    });
    for (auto *padded : {values, values + edges.shape[1]}) std::fill(padded + found_, padded + edges.shape[1], -1);
  });
}

}  // namespace gnn::cpu
