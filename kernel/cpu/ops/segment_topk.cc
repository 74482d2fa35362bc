// Keys order a segment with no ties but by position, so the result cannot depend on how threads divide it.
#include "kernel/common/ops/segment_topk.h"

#include <limits>
#include <vector>

#include "kernel/common/order_key.h"
#include "kernel/cpu/engine/index/indices.h"
#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/order/keyed.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// What an element costs to order, as bytes of traffic.
constexpr int64_t kBytesEach = 32;
// A shorter segment is not worth dividing between threads.
constexpr int64_t kLongSegment = 1 << 15;

// The keys of consecutive elements of src, the best being the lowest. Short segments share one conversion.
template <class Key>
class KeyWindow {
 public:
  static constexpr int64_t kLength = 1024;

  KeyWindow(const SegmentTopk &op, int64_t limit) : op_(op), limit_(limit) {}

  // `first` never goes back. A vector may be read past the last key.
  const Key *At(int64_t first, int64_t count) {
    if (first + count > end_) Fill(first);
    return keys_ + (first - begin_);
  }

 private:
  void Fill(int64_t first) {
    begin_ = first, end_ = std::min(first + kLength, limit_);
    const int64_t bytes = SizeOf(op_.src.dtype);
    if (bytes == 1) return op_.src.dtype == DType::kInt8 ? Convert<int8_t>() : Convert<uint8_t>();
    bytes == 2 ? Convert<int16_t>() : bytes == 4 ? Convert<int32_t>() : Convert<Key>();
  }

  template <class Bits>
  void Convert() {
    const char *const from = op_.src.As<char>() + begin_ * sizeof(Bits);
    const auto infinity = static_cast<Key>(InfinityBits(op_.src.dtype));
    const Key flip = op_.largest ? -1 : 0;
    for (int64_t i = 0, count = end_ - begin_; i < count; ++i) {
      const Key bits = LoadAs<Bits>(from + i * sizeof(Bits));
      keys_[i] = flip ^ (infinity == 0 ? bits : OrderKey<Key>(bits, std::numeric_limits<Bits>::max(), infinity));
    }
  }

  const SegmentTopk &op_;
  const int64_t limit_;
  int64_t begin_ = 0, end_ = 0;
  Key keys_[kLength + kLanes<Key>] = {};
};

// The best of a range, in order. Candidates gather until there are twice as many as are wanted, and are then sorted
// and cut, which sets the bar for later ones. That is linear for any `wanted` and any order of the values.
template <class Key>
struct Best {
  Keyed<Key> *items = nullptr;
  int64_t count = 0;

  void Find(KeyWindow<Key> &window, int64_t begin, int64_t end, int64_t wanted) {
    const int64_t full = std::max<int64_t>(2 * wanted, 24);
    Reserve(std::min(full, end - begin) + kLanes<Key>);
    int64_t held = 0;
    bool has_bar = false;
    Key bar = 0;
    for (int64_t first = begin; first < end; first += window.kLength) {
      const int64_t length = std::min(window.kLength, end - first);
      const Key *const keys = window.At(first, length);
      for (int64_t i = 0; i < length; i += kLanes<Key>) {
        if (has_bar && !Any(LoadAs<Vec<Key>>(keys + i) < bar)) continue;
        for (int64_t j = i; j < std::min(i + kLanes<Key>, length); ++j) {
          items[held] = {keys[j], static_cast<Key>(first + j)};
          held += !has_bar | (keys[j] < bar);
        }
        if (held < full) continue;
        SortByKey(items, spare_, held);
        held = wanted, has_bar = true, bar = items[wanted - 1].key;
      }
    }
    if (!has_bar || held > wanted) SortByKey(items, spare_, held);
    count = std::min(held, wanted);
  }

  // `later` is of the next range.
  Best Merged(const Best &later, int64_t wanted) const {
    Best both;
    both.count = std::min(count + later.count, wanted);
    both.memory_ = Buffer<Keyed<Key>>(both.count);
    both.items = both.memory_.get();
    ParallelRanges(both.count, kBytesEach, [&](int64_t begin, int64_t end) {
      MergePart(items, count, later.items, later.count, begin, end, both.items);
    });
    return both;
  }

  void Write(const Indices &positions, int64_t offset, int64_t begin, int64_t end) const {
    positions.Visit([&](auto *out) {
      for (int64_t i = begin; i < end; ++i) out[offset + i] = items[i].at;
    });
  }

 private:
  void Reserve(int64_t room) {
    if (room <= room_) return;
    memory_ = Buffer<Keyed<Key>>(2 * (room_ = room));
    items = memory_.get(), spare_ = items + room;
  }

  Buffer<Keyed<Key>> memory_;
  Keyed<Key> *spare_ = nullptr;
  int64_t room_ = 0;
};

template <class Key>
class Selection {
 public:
  Selection(const SegmentTopk &op, const Array &positions)
      : op_(op), indptr_(op.indptr), offsets_(op.out_indptr), positions_(positions), segments_(indptr_.count - 1) {}

  void Run() const {
    const int64_t work = WorkBefore(segments_), tasks = TaskCount(work * kBytesEach);
    const int64_t threads = tasks > 1 ? NumThreads() : 1;
    const int64_t longest = threads > 1 ? std::max(kLongSegment, work / (2 * threads)) : work;
    std::vector<std::vector<int64_t>> left_over(tasks);
    ParallelFor(tasks, [&](int64_t task) {
      const int64_t step = (work + tasks - 1) / tasks;
      RunAlone(FirstReaching(task * step), FirstReaching((task + 1) * step), longest, left_over[task]);
    });
    for (const auto &segments : left_over) {
      for (const int64_t segment : segments) RunTogether(segment, threads);
    }
  }

 private:
  int64_t WorkBefore(int64_t segment) const { return indptr_[segment] - indptr_[0] + segment; }

  int64_t FirstReaching(int64_t work) const {
    int64_t low = 0;
    for (int64_t high = segments_; low < high;) {
      const int64_t middle = low + (high - low) / 2;
      WorkBefore(middle) < work ? low = middle + 1 : high = middle;
    }
    return low;
  }

  void RunAlone(int64_t first, int64_t last, int64_t longest, std::vector<int64_t> &left_over) const {
    KeyWindow<Key> window(op_, indptr_[last]);
    Best<Key> best;
    for (int64_t segment = first; segment < last; ++segment) {
      const int64_t begin = indptr_[segment], length = indptr_[segment + 1] - begin;
      const int64_t offset = offsets_[segment], wanted = offsets_[segment + 1] - offset;
      if (wanted == 0) continue;
      if (length <= kFewKeys) {
        Key ranks[kFewKeys], order[kFewKeys];
        RankFew(window.At(begin, length), length, ranks);
        for (int64_t i = 0; i < length; ++i) order[ranks[i]] = static_cast<Key>(begin + i);
        positions_.Visit([&](auto *out) {
          for (int64_t i = 0; i < wanted; ++i) out[offset + i] = order[i];
        });
      } else if (length <= longest) {
        best.Find(window, begin, begin + length, wanted);
        best.Write(positions_, offset, 0, wanted);
      } else {
        left_over.push_back(segment);
      }
    }
  }

  void RunTogether(int64_t segment, int64_t parts) const {
    const int64_t begin = indptr_[segment], length = indptr_[segment + 1] - begin;
    const int64_t offset = offsets_[segment], wanted = offsets_[segment + 1] - offset;
    std::vector<Best<Key>> runs(parts);
    ParallelFor(parts, [&](int64_t part) {
      const int64_t end = begin + length * (part + 1) / parts;
      KeyWindow<Key> window(op_, end);
      runs[part].Find(window, begin + length * part / parts, end, wanted);
    });
    for (int64_t gap = 1; gap < parts; gap *= 2) {
      for (int64_t i = 0; i + gap < parts; i += 2 * gap) {
        runs[i] = runs[i].Merged(std::exchange(runs[i + gap], {}), wanted);
      }
    }
    ParallelRanges(wanted, 16, [&](int64_t first, int64_t last) { runs[0].Write(positions_, offset, first, last); });
  }

  const SegmentTopk &op_;
  const Indices indptr_, offsets_, positions_;
  const int64_t segments_;
};

}  // namespace

GNN_CPU_KERNEL(SegmentTopk, op) {
  const Indices indptr(op.indptr, op.caller, "indptr");
  indptr.CheckOffsets(op.src.Count(), "rows of src");
  int64_t k = op.k;
  const Array each =
      op.k_each ? Array{op.k_each->data, op.k_each->dtype, {op.k_each->Count()}} : Array{&k, DType::kInt64, {1}};
  Indices ks(each, op.caller, "k");
  ks.CheckNotNegative();
  ks.step = ks.count == 1 ? 0 : 1;

  int64_t total = 0;
  indptr.Visit([&](auto *offsets) {
    auto *const out = static_cast<decltype(offsets)>(op.out_indptr.data);
    out[0] = 0;
    for (int64_t i = 1; i < indptr.count; ++i)
      out[i] = total += std::min<int64_t>(ks[i - 1], offsets[i] - offsets[i - 1]);
  });
  const Array positions = SizeResult(op.caller, op.positions, 0, total);
  Indices(positions).Visit([&](auto *out) { std::fill(out + total, out + positions.Count(), -1); });

  const bool is_narrow = SizeOf(op.src.dtype) <= 4 && op.src.Count() <= std::numeric_limits<int32_t>::max();
  is_narrow ? Selection<int32_t>(op, positions).Run() : Selection<int64_t>(op, positions).Run();
}

}  // namespace gnn::cpu::GNN_ISA
