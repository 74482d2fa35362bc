// The points that may be among one query's neighbours: all that were offered with an estimate up to a falling bound.
#pragma once

#include "kernel/cpu/engine/search/columns.h"
#include "kernel/cpu/engine/search/metric.h"
#include "kernel/cpu/engine/search/order.h"

namespace gnn::cpu::GNN_ISA {

template <class T>
class Candidates {
 public:
  // Shrink is due when there are `room` of them.
  GNN_INLINE void Start(const Metric<T> &metric, int64_t k, T bound, int64_t room) {
    metric_ = &metric, k_ = k, bound_ = bound, count_ = 0;
    SetRoom(room);
  }

  GNN_INLINE T bound() const { return bound_; }
  GNN_INLINE int64_t count() const { return count_; }
  GNN_INLINE bool IsFull() const { return count_ >= room_; }

  // Offers blocks of points while `more()`, until it is full. `next(ids)` gives one's estimates and sets its ids.
  template <class More, class Next>
  GNN_INLINE void Offer(More more, Next next) {
    T *const estimates = estimates_.get();
    int32_t *const ids = ids_.get();
    const T bound = bound_;
    const int64_t room = room_;
    int64_t count = count_;
    while (count < room && more()) {
      const int32_t *from;
      const Block<T> block = next(from);
      const auto numbers = Block<int32_t>::Load(from);
      const Mask mask = block.AtMost(bound);
      block.Pack(estimates + count, mask);
      numbers.Pack(ids + count, mask);
      count += CountOf(mask);
    }
    count_ = count;
  }

  // Before they are offered: k points have estimates of at most this.
  GNN_INLINE void Limit(T estimate) { bound_ = std::min(bound_, metric_->Beyond(estimate)); }

  // Makes room: drops those that k others are nearer than.
  void Shrink() {
    if (count_ >= k_) DropBeyondNearest();
    SetRoom(std::max(2 * count_, count_ + kBlock));
  }

  // Whether the k nearest are here, although the bound started as a guess.
  GNN_INLINE bool HasNearest(T guess) const {
    // Covers the rounding of Beyond.
    const T safe = (guess - Metric<T>::kTiny) / (metric_->doubt * metric_->doubt);
    int64_t within = 0;
    for (int64_t i = 0; i < count_; i += kBlock) {
      within += CountOf(Block<T>::Load(&estimates_[i]).AtMost(safe) & FirstOf(count_ - i));
    }
    return within >= k_;
  }

  // About the distance of the k-th nearest, after a call below that gave k.
  GNN_INLINE T last() const { return last_; }

  void DropBeyond(const T *query, double distance) {
    Keep([&](const Block<T> &, int64_t at) {
      Mask kept = 0;
      for (Mask rest = FirstOf(count_ - at); rest != 0; rest &= rest - 1) {
        if (metric_->ExactTo(query, ids_[at + __builtin_ctz(rest)]) <= distance) kept |= rest & -rest;
      }
      return kept;
    });
  }

  // These write the neighbours to `out`, which has room for a block more than count(), and return their number.
  int64_t ListByDistance(const T *query, int32_t self, int32_t *out) {
    DropOutOfReach(query, self);
    if (count_ > k_ + 2 * kBlock) DropBeyondNearest();
    const int64_t listed = std::min(count_, k_);
    if (count_ <= kMostKeyed) {
      SortByEstimate(query, listed, out);
    } else {
      std::copy_n(ids_.get(), count_, out);
      SortExactly(query, out, count_);
      last_ = bound_;
    }
    return listed;
  }

  int64_t ListByIndex(const T *query, int32_t self, int32_t *out, bool needs_order) {
    DropOutOfReach(query, self);
    last_ = bound_;
    if (!needs_order) return std::min(count_, k_);
    if (count_ > k_) DropBeyondNearest();
    if (count_ > k_) SortExactly(query, ids_.get(), count_), count_ = k_;
    SortDistinct(ids_.get(), count_, spare_ids_.Reserve(count_ + kBlock), out);
    return count_;
  }

 private:
  using Key = Int<T>;
  // With more, their positions would leave too little of the estimates in a key.
  static constexpr int64_t kMostKeyed = 1024;

  GNN_INLINE void SetRoom(int64_t room) {
    room_ = room;
    estimates_.Reserve(room + 2 * kBlock, count_);
    ids_.Reserve(room + 2 * kBlock, count_);
  }

  void DropBeyondNearest() {
    last_ = NthSmallest(estimates_.get(), count_, k_ - 1, a_.Reserve(count_ + kBlock), b_.Reserve(count_ + kBlock));
    const T bound = bound_ = std::min(bound_, metric_->Beyond(last_));
    Keep([&](const Block<T> &block, int64_t) GNN_LAMBDA { return block.AtMost(bound); });
  }

  GNN_INLINE void DropOutOfReach(const T *query, int32_t self) {
    const T inner = metric_->inner;
    if (bound_ < inner) return;
    Mask doubtful = 0;
    for (int64_t i = 0; i < count_; i += kBlock) {
      doubtful |= ~Block<T>::Load(&estimates_[i]).Below(inner) & FirstOf(count_ - i);
    }
    if (doubtful == 0) return;
    Keep([&](const Block<T> &block, int64_t at) {
      Mask kept = block.Below(inner);
      for (Mask rest = ~kept & FirstOf(count_ - at); rest != 0; rest &= rest - 1) {
        const int32_t id = ids_[at + __builtin_ctz(rest)];
        if (metric_->Reaches(metric_->ExactTo(query, id), self, id)) kept |= rest & -rest;
      }
      return kept;
    });
  }

  template <class Test>
  GNN_INLINE void Keep(Test test) {
    T *const estimates = estimates_.get();
    int32_t *const ids = ids_.get();
    int64_t kept = 0;
    for (int64_t i = 0, count = count_; i < count; i += kBlock) {
      const auto block = Block<T>::Load(estimates + i);
      const auto numbers = Block<int32_t>::Load(ids + i);
      const Mask mask = test(block, i) & FirstOf(count - i);
      block.Pack(estimates + kept, mask);
      numbers.Pack(ids + kept, mask);
      kept += CountOf(mask);
    }
    count_ = kept;
  }

  // A key is an estimate whose last bits are replaced by its position, which makes it unique and says whose it is.
  GNN_INLINE void SortByEstimate(const T *query, int64_t listed, int32_t *out) {
    const int64_t count = count_;
    if (count == 0) return;
    const Key low_bits = (Key{2} << (63 - __builtin_clzll(count))) - 1;
    Key *const keys = keys_.Reserve(3 * (count + 2 * kBlock)), *const sorted = keys + count + 2 * kBlock;
    for (int64_t i = 0; i < count; i += kLanes<T>) {
      StoreAs(keys + i, (LoadAs<Vec<Key>>(&estimates_[i]) & ~low_bits) | (Iota<Key>() + static_cast<Key>(i)));
    }
    SortDistinct(keys, count, sorted + count + 2 * kBlock, sorted);

    const int32_t *const ids = ids_.get();
    const auto is_close = [&](int64_t i) GNN_LAMBDA {
      return BitCast<T>(sorted[i + 1] & ~low_bits) <= metric_->Beyond(BitCast<T>(sorted[i] | low_bits));
    };
    for (int64_t i = 0; i < listed; ++i) out[i] = ids[sorted[i] & low_bits];
    last_ = BitCast<T>(sorted[listed - 1]);
    const int64_t pairs = std::min(listed, count - 1);
    Mask any = 0;
    for (int64_t i = 0; i < pairs; i += kBlock) {
      const auto lower = Block<Key>::Load(sorted + i), upper = Block<Key>::Load(sorted + i + 1);
      const auto next = Block<T>::Of([&](int p) GNN_LAMBDA { return BitCast<Vec<T>>(upper.part[p] & ~low_bits); });
      const auto beyond = Block<T>::Of([&](int p) GNN_LAMBDA {
        return BitCast<Vec<T>>(lower.part[p] | low_bits) * metric_->doubt + Metric<T>::kTiny;
      });
      any |= Block<T>::template Compare<true>(next, beyond) & FirstOf(pairs - i);
    }
    for (int64_t begin = 0, end; any != 0 && begin < listed; begin = end) {
      for (end = begin + 1; end < count && is_close(end - 1);) ++end;
      if (end - begin == 1) continue;
      for (int64_t i = begin; i < end; ++i) out[i] = ids[sorted[i] & low_bits];
      SortExactly(query, out + begin, end - begin);
    }
  }

  __attribute__((noinline)) void SortExactly(const T *query, int32_t *ids, int64_t count) {
    Neighbor *const exact = exact_.Reserve(count);
    for (int64_t i = 0; i < count; ++i) exact[i] = {metric_->ExactTo(query, ids[i]), ids[i]};
    std::sort(exact, exact + count);
    for (int64_t i = 0; i < count; ++i) ids[i] = exact[i].id;
  }

  const Metric<T> *metric_ = nullptr;
  int64_t k_ = 0, count_ = 0, room_ = 0;
  T bound_ = 0, last_ = 0;
  Scratch<T> estimates_, a_, b_;
  Scratch<int32_t> ids_, spare_ids_;
  Scratch<Key> keys_;
  Scratch<Neighbor> exact_;
};

}  // namespace gnn::cpu::GNN_ISA
