#include "kernel/cpu/engine/index/neighbor_lists.h"

#include <algorithm>
#include <utility>

#include "kernel/common/error.h"
#include "kernel/common/memory.h"

namespace gnn::cpu {

NeighborLists::NeighborLists(const std::string &caller, int64_t queries, std::optional<int64_t> size,
                             int64_t result_bytes)
    : caller_(caller), queries_(queries), result_bytes_(result_bytes), size_(size), lists_(queries) {
  ParallelRanges(queries, sizeof(List),
                 [&](int64_t begin, int64_t end) { std::fill(&lists_[begin], &lists_[end], List{}); });
}

void NeighborLists::Writer::TakeChunk(int64_t count) {
  chunk_ = std::min<int64_t>(4 * chunk_, 1 << 20);
  Buffer<int32_t> chunk(std::max(chunk_, 2 * count));
  next_ = chunk.get(), end_ = next_ + std::max(chunk_, 2 * count);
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
    FailValue(all.caller_, "an output of about ", expected,
              " edges is too large for the memory here: lower r, or set max_num_neighbors");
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
  if (is_storing_ || (size_ && found_ > *size_)) return false;
  chunks_.clear();
  answered_ = found_ = 0;
  return is_storing_ = is_known_to_fit_ = true;
}

std::vector<std::pair<int64_t, int64_t>> NeighborLists::Ranges() const {
  const int64_t tasks = TaskCount(found_ * result_bytes_ + queries_ * sizeof(List));
  std::vector<std::pair<int64_t, int64_t>> ranges(tasks + 1);
  ParallelFor(tasks, [&](int64_t task) {
    int64_t count = 0;
    const int64_t end = queries_ * (task + 1) / tasks;
    for (int64_t query = queries_ * task / tasks; query < end; ++query) count += lists_[query].count;
    ranges[task + 1] = {end, count};
  });
  for (int64_t task = 0; task < tasks; ++task) ranges[task + 1].second += ranges[task].second;
  return ranges;
}

}  // namespace gnn::cpu
