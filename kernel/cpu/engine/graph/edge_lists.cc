#include "kernel/cpu/engine/graph/edge_lists.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "kernel/cpu/runtime/buffer.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu {
namespace {

// Cuts [0, count) the same way for each pass, so that one can count what the next one writes.
class Parts {
 public:
  explicit Parts(int64_t count) : count_(count), size_(std::min<int64_t>(TaskCount(32 * count), 2 * NumThreads())) {}
  int64_t size() const { return size_; }

  template <class Body>
  void Run(const Body &body) const {
    ParallelFor(size_, [&](int64_t part) { body(part, count_ * part / size_, count_ * (part + 1) / size_); });
  }

  // Where each part's results start, and then their number, given `length(begin, end)`.
  template <class Length>
  std::vector<int64_t> Offsets(const Length &length) const {
    std::vector<int64_t> offsets(size_ + 1);
    Run([&](int64_t part, int64_t begin, int64_t end) { offsets[part + 1] = length(begin, end); });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    return offsets;
  }

 private:
  int64_t count_, size_;
};

// Has its top bit set unless 0 <= node <= last. Unlike a comparison of int64, any instruction set has it in vectors.
template <class Index, class Bits = std::make_unsigned_t<Index>>
Index Outside(Index node, Index last) {
  return static_cast<Index>(static_cast<Bits>(node) | (static_cast<Bits>(last) - static_cast<Bits>(node)));
}

template <class Index>
bool CopyChecked(const Index *__restrict from, int64_t count, Index last, Index *__restrict to) {
  Index outside = 0;
  for (int64_t i = 0; i < count; ++i) outside |= Outside(to[i] = from[i], last);
  return outside >= 0;
}

// How many of these edges pass, or -1 if one is out of range.
template <class Index>
int64_t Mark(const Index *row, const Index *col, int64_t count, Index last, EdgeFilter filter, bool *__restrict mask) {
  int64_t kept = 0;
  for (int64_t e = 0; e < count; ++e) {
    const Index source = row[e], target = col[e];
    if ((Outside(source, last) | Outside(target, last)) < 0) return -1;
    kept += mask[e] = (!filter.drops_loops | (source != target)) & (!filter.sources || filter.sources[source]) &
                      (!filter.targets || filter.targets[target]);
  }
  return kept;
}

template <class Index>
bool Filter(const EdgeList &edges, const EdgeFilter &filter, bool *mask, const AllocateEdges &allocate) {
  const Index *const row = static_cast<const Index *>(edges.data), *const col = row + edges.count;
  const auto last = static_cast<Index>(edges.nodes - 1);
  const Parts parts(edges.count);
  std::atomic<bool> is_valid = true;
  std::vector<int64_t> offsets;
  if (mask != nullptr) {
    offsets = parts.Offsets([&](int64_t begin, int64_t end) {
      const int64_t kept = Mark(row + begin, col + begin, end - begin, last, filter, mask + begin);
      if (kept < 0) is_valid = false;
      return kept;
    });
    if (!is_valid) return false;
  }
  const int64_t kept = mask ? offsets.back() : edges.count, length = kept + (filter.adds_loops ? edges.nodes : 0);
  Index *const sources = static_cast<Index *>(allocate(length)), *const targets = sources + length;
  parts.Run([&](int64_t part, int64_t begin, int64_t end) {
    if (mask == nullptr) {
      if (!CopyChecked(row + begin, end - begin, last, sources + begin) ||
          !CopyChecked(col + begin, end - begin, last, targets + begin)) {
        is_valid = false;
      }
      return;
    }
    // An edge that is dropped is written too, and then overwritten: a branch would often be mispredicted.
    for (int64_t e = begin, slot = offsets[part], stop = offsets[part + 1]; slot < stop; slot += mask[e++]) {
      sources[slot] = row[e], targets[slot] = col[e];
    }
  });
  for (Index *const ends : {sources, targets}) std::iota(ends + kept, ends + length, Index{0});
  return is_valid;
}

int BitsOf(int64_t largest) { return largest <= 0 ? 1 : 64 - __builtin_clzll(largest); }

// A radix sort by `bits` bits, from bit `lowest` on. The result is in `words`.
template <class Word>
void SortWords(Word *words, Word *spare, int64_t count, int lowest, int bits) {
  constexpr int kMostDigitBits = 11;
  if (count < 2 || bits == 0) return;
  const int most = std::min(BitsOf(count), kMostDigitBits), passes = (bits + most - 1) / most;
  const int width = (bits + passes - 1) / passes, digits = 1 << width;
  Word *from = words, *to = spare;
  for (int shift = lowest; shift < lowest + bits; shift += width, std::swap(from, to)) {
    const auto digit = [=](Word word) { return static_cast<size_t>(word >> shift) & (digits - 1); };
    int64_t next[1 << kMostDigitBits];
    std::fill_n(next, digits, 0);
    for (int64_t i = 0; i < count; ++i) ++next[digit(from[i])];
    for (int64_t value = 0, total = 0; value < digits; ++value) total += std::exchange(next[value], total);
    for (int64_t i = 0; i < count; ++i) to[next[digit(from[i])]++] = from[i];
  }
  if (from != words) std::copy_n(from, count, words);
}

// A word holds an edge's major end, its minor end, and in its lowest `tag_bits` its position. One pass deals the words
// into bins by the major end's highest bits, and each bin is then sorted in the cache.
template <class Index, class Word>
bool Sort(const EdgeList &edges, EdgeOrder how, int tag_bits, int64_t *order, const AllocateEdges &allocate) {
  constexpr int kMostBinBits = 8, kLeastWordBitsInBin = 12;
  const int64_t given = edges.count, count = how.mirrors ? 2 * given : given;
  const Index *const row = static_cast<const Index *>(edges.data), *const col = row + given;
  const Index *const majors = how.by_row ? row : col, *const minors = how.by_row ? col : row;
  const auto last = static_cast<Index>(edges.nodes - 1);
  const int bits = BitsOf(last);
  const int bin_bits = std::clamp(BitsOf(count) - kLeastWordBitsInBin, 0, std::min(bits, kMostBinBits));
  const int64_t bins = int64_t{1} << bin_bits;
  const uint64_t tag_mask = (uint64_t{1} << tag_bits) - 1, end_mask = (uint64_t{1} << bits) - 1;
  const auto bin_of = [shift = bits - bin_bits, end_mask](uint64_t major) { return (major & end_mask) >> shift; };

  // All the reverses follow all the edges, so they count as further parts.
  const Parts parts(given);
  const int64_t sides = how.mirrors ? 2 : 1, lists = sides * parts.size();
  std::vector<int64_t> slots(lists * bins), starts(bins + 1);
  std::atomic<bool> is_valid = true;
  parts.Run([=, &slots, &is_valid](int64_t part, int64_t begin, int64_t end) {
    Index outside = 0;
    for (int64_t e = begin; e < end; ++e) outside |= Outside(row[e], last) | Outside(col[e], last);
    if (outside < 0) is_valid = false;
    for (int64_t side = 0; side < sides; ++side) {
      int64_t counts[1 << kMostBinBits] = {};
      const Index *const major = side ? minors : majors;
      for (int64_t e = begin; e < end; ++e) ++counts[bin_of(major[e])];
      std::copy_n(counts, bins, &slots[(side * parts.size() + part) * bins]);
    }
  });
  if (!is_valid) return false;
  for (int64_t bin = 0, total = 0; bin < bins; starts[++bin] = total) {
    for (int64_t list = 0; list < lists; ++list) total += std::exchange(slots[list * bins + bin], total);
  }
  const Buffer<Word> buffer(count);
  Word *const words = buffer.get();
  parts.Run([=, &slots](int64_t part, int64_t begin, int64_t end) {
    for (int64_t side = 0; side < sides; ++side) {
      int64_t next[1 << kMostBinBits];
      std::copy_n(&slots[(side * parts.size() + part) * bins], bins, next);
      const Index *const major = side ? minors : majors, *const minor = side ? majors : minors;
      for (int64_t e = begin; e < end; ++e) {
        const uint64_t key = static_cast<uint64_t>(major[e]) << bits | minor[e];
        words[next[bin_of(major[e])]++] = static_cast<Word>(key) << tag_bits | ((side * given + e) & tag_mask);
      }
    }
  });

  std::vector<int64_t> offsets(bins + 1);
  const auto is_new = [=](const Word *word) { return !how.merges || (word[0] ^ word[-1]) >> tag_bits != 0; };
  ParallelRanges(bins, 32 * count / bins, [=, &starts, &offsets](int64_t begin, int64_t end) {
    int64_t longest = 0;
    for (int64_t bin = begin; bin < end; ++bin) longest = std::max(longest, starts[bin + 1] - starts[bin]);
    const Buffer<Word> spare(longest);
    for (int64_t bin = begin; bin < end; ++bin) {
      const int64_t first = starts[bin], stop = starts[bin + 1];
      SortWords(words + first, spare.get(), stop - first, tag_bits, 2 * bits - bin_bits);
      int64_t distinct = stop > first;
      for (int64_t i = first + 1; i < stop; ++i) distinct += is_new(words + i);
      offsets[bin + 1] = distinct;
    }
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  Index *const sources = static_cast<Index *>(allocate(offsets.back())), *const targets = sources + offsets.back();
  ParallelRanges(bins, 32 * count / bins, [=, &starts, &offsets](int64_t begin, int64_t end) {
    Index *__restrict const major = how.by_row ? sources : targets;
    Index *__restrict const minor = how.by_row ? targets : sources;
    for (int64_t first = starts[begin], stop = starts[end], i = first, slot = offsets[begin] - 1; i < stop; ++i) {
      const auto key = static_cast<uint64_t>(words[i] >> tag_bits);
      const auto position = static_cast<int64_t>(words[i] & tag_mask);
      slot += i == first || is_new(words + i);
      major[slot] = static_cast<Index>(key >> bits), minor[slot] = static_cast<Index>(key & end_mask);
      if (order != nullptr) how.merges ? order[position] = slot : order[slot] = position;
    }
  });
  return true;
}

template <class Index>
bool SortInWords(const EdgeList &edges, const EdgeOrder &how, int64_t *order, const AllocateEdges &allocate) {
  const int tag_bits = order == nullptr ? 0 : BitsOf(2 * edges.count);
  return 2 * BitsOf(edges.nodes - 1) + tag_bits <= 64 ? Sort<Index, uint64_t>(edges, how, tag_bits, order, allocate)
                                                      : Sort<Index, __uint128_t>(edges, how, tag_bits, order, allocate);
}

}  // namespace

bool FilterEdges(const EdgeList &edges, const EdgeFilter &filter, bool *mask, const AllocateEdges &allocate) {
  return edges.is_wide ? Filter<int64_t>(edges, filter, mask, allocate)
                       : Filter<int32_t>(edges, filter, mask, allocate);
}

bool SortEdges(const EdgeList &edges, const EdgeOrder &how, int64_t *order, const AllocateEdges &allocate) {
  if (edges.nodes > int64_t{1} << 32) return false;
  return edges.is_wide ? SortInWords<int64_t>(edges, how, order, allocate)
                       : SortInWords<int32_t>(edges, how, order, allocate);
}

}  // namespace gnn::cpu
