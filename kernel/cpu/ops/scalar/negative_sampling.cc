#include <algorithm>
#include <atomic>
#include <utility>

#include "kernel/common/drawing/negatives.h"
#include "kernel/common/drawing/sampling.h"
#include "kernel/cpu/engine/index/sort.h"
#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/runtime/pages.h"

namespace gnn::cpu {
namespace {

// What a read at random costs.
constexpr int64_t kBytesEach = 64;
constexpr auto kRelaxed = std::memory_order_relaxed;

template <class T>
Buffer<std::atomic<T>> Zeroed(int64_t count) {
  Buffer<std::atomic<T>> values(count);
  ParallelRanges(count, sizeof(T), [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) new (&values[i]) std::atomic<T>(0);
  });
  return values;
}

// Writes pair(0) to pair(count - 1), and the padding.
template <class Pair>
void WriteSample(const NegativeSampling &op, int64_t count, const Pair &pair) {
  const Array out = SizeResult(op.caller, op.out, 1, count);
  PreferHugePages(out.data, out.Bytes());
  Indices(out).Visit([&](auto *sources) {
    auto *const targets = sources + out.shape[1];
    ParallelRanges(count, 32, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const NodePair found = pair(i);
        sources[i] = found.source, targets[i] = found.target;
      }
    });
    for (auto *row : {sources, targets}) std::fill(row + count, row + out.shape[1], -1);
  });
}

// The candidates are hashed and the edges stream past them, so a few samples of a large graph take little memory.
class DrawnCandidates {
 public:
  DrawnCandidates(const NegativePlan &plan, int64_t seed)
      : count_(plan.candidates),
        bits_(65 - __builtin_clzll(count_)),
        pairs_(count_),
        slots_(Zeroed<uint64_t>(int64_t{1} << bits_)),
        is_lost_(Zeroed<bool>(count_)) {
    ForEachHashed(
        count_, [&](int64_t i) { return pairs_[i] = plan.Drawn(seed, i); },
        [&](int64_t i, const NodePair &pair, uint64_t hash) { Insert(i, pair, hash); });
  }

  void Strike(const Indices &sources, const Indices &targets) {
    ForEachHashed(
        sources.count, [&](int64_t i) { return NodePair{sources[i], targets[i]}; },
        [&](int64_t, const NodePair &pair, uint64_t hash) {
          uint64_t at = hash >> (64 - bits_);
          if (const uint64_t slot = Probe(pair, hash, at)) is_lost_[CandidateIn(slot)].store(true, kRelaxed);
        });
  }

  // Moves those that are left to the front, and counts them.
  int64_t Compact() {
    int64_t left = 0;
    for (int64_t i = 0; i < count_; ++i) pairs_[left] = pairs_[i], left += !is_lost_[i].load(kRelaxed);
    return left;
  }

  const NodePair &operator[](int64_t i) const { return pairs_[i]; }

 private:
  // A slot is 0, or the low bits of a pair's hash above one more than the number of its first candidate.
  static constexpr int kNumberBits = 48;
  static int64_t CandidateIn(uint64_t slot) { return (slot & ((uint64_t{1} << kNumberBits) - 1)) - 1; }

  // A batch's slots are all fetched before any is used.
  template <class Pair, class Use>
  void ForEachHashed(int64_t count, const Pair &pair, const Use &use) const {
    constexpr int64_t kBatch = 32;
    ParallelRanges(count, kBytesEach, [&](int64_t begin, int64_t end) {
      NodePair pairs[kBatch];
      uint64_t hashes[kBatch];
      for (int64_t first = begin; first < end; first += kBatch) {
        const int64_t length = std::min(kBatch, end - first);
        for (int64_t i = 0; i < length; ++i) {
          pairs[i] = pair(first + i);
          hashes[i] = Random(pairs[i].source, pairs[i].target).Next();
          __builtin_prefetch(&slots_[hashes[i] >> (64 - bits_)]);
        }
        for (int64_t i = 0; i < length; ++i) use(first + i, pairs[i], hashes[i]);
      }
    });
  }

  // Moves `at` on to the slot that has the pair, or to an empty one, and gives its contents.
  uint64_t Probe(const NodePair &pair, uint64_t hash, uint64_t &at) const {
    for (;; at = (at + 1) & ((uint64_t{1} << bits_) - 1)) {
      const uint64_t slot = slots_[at].load(std::memory_order_acquire);
      if (slot == 0) return 0;
      if ((slot ^ hash << kNumberBits) >> kNumberBits != 0) continue;
      const NodePair &other = pairs_[CandidateIn(slot)];
      if (other.source == pair.source && other.target == pair.target) return slot;
    }
  }

  // Of equal candidates the first keeps the slot, whichever thread came first.
  void Insert(int64_t candidate, const NodePair &pair, uint64_t hash) {
    const uint64_t own = hash << kNumberBits | (candidate + 1);
    for (uint64_t at = hash >> (64 - bits_);;) {
      uint64_t slot = Probe(pair, hash, at);
      if ((slot == 0 || own < slot) && !slots_[at].compare_exchange_strong(slot, own)) continue;
      if (slot != 0) is_lost_[CandidateIn(std::max(slot, own))].store(true, kRelaxed);
      return;
    }
  }

  const int64_t count_;
  const int bits_;
  const Buffer<NodePair> pairs_;
  const Buffer<std::atomic<uint64_t>> slots_;
  const Buffer<std::atomic<bool>> is_lost_;
};

void SampleShuffled(const NegativeSampling &op, const NegativePlan &plan, int64_t seed, const Indices &sources,
                    const Indices &targets) {
  const auto is_edge = Zeroed<bool>(plan.candidates);
  ParallelRanges(sources.count, kBytesEach, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const NodePair pair{sources[i], targets[i]};
      if (plan.has_loops || pair.source != pair.target) is_edge[plan.NumberOf(pair)].store(true, kRelaxed);
    }
  });
  const Buffer<int64_t> numbers(plan.candidates);
  int64_t free = 0;
  for (int64_t i = 0; i < plan.candidates; ++i) numbers[free] = i, free += !is_edge[i].load(kRelaxed);

  // Keys are even, so their top bits deal the pairs into small buckets, of which only the first need an order.
  const int bits = HighestBit(free / 16);
  const int64_t buckets = int64_t{1} << bits, count = std::min(free, plan.wanted);
  const Buffer<int64_t> bucket_of(free), offsets(buckets + 1);
  const Buffer<std::pair<int64_t, int64_t>> shuffled(free);
  ParallelRanges(free, 16, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) bucket_of[i] = ShuffleKey(seed, numbers[i]) >> (63 - bits);
  });
  CountingSort({bucket_of.get(), true, free}, {offsets.get(), true, buckets + 1},
               [&](int64_t first, int64_t length, const int64_t *slots) {
                 for (int64_t i = 0; i < length; ++i) {
                   shuffled[slots[i]] = {ShuffleKey(seed, numbers[first + i]), numbers[first + i]};
                 }
               });
  const int64_t needed = std::lower_bound(offsets.get(), offsets.get() + buckets, count) - offsets.get();
  ParallelRanges(needed, 16 * kBytesEach, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) std::sort(shuffled.get() + offsets[i], shuffled.get() + offsets[i + 1]);
  });
  WriteSample(op, count, [&](int64_t i) { return plan.Numbered(shuffled[i].second); });
}

}  // namespace

GNN_SCALAR_KERNEL(NegativeSampling, op) {
  const NegativePlan plan = PlanNegatives(op);
  const int64_t edges = op.edge_index.shape[1], seed = Indices(op.seed)[0];
  const Indices ends(op.edge_index, op.caller, "edge_index");
  ParallelRanges(ends.count, 8, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const int64_t nodes = i < edges ? plan.sources : plan.targets;
      if (ends[i] < 0 || ends[i] >= nodes) FailOutOfRange(ends.Entry(i), nodes);
    }
  });
  const Indices sources = ends.Slice(0, edges), targets = ends.Slice(edges, edges);
  if (plan.is_shuffled) return SampleShuffled(op, plan, seed, sources, targets);
  DrawnCandidates candidates(plan, seed);
  candidates.Strike(sources, targets);
  WriteSample(op, std::min(candidates.Compact(), plan.wanted), [&](int64_t i) { return candidates[i]; });
}

}  // namespace gnn::cpu
