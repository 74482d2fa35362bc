// Stable sorts by a signed integer key, with no branch that depends on a key.
#pragma once

#include <algorithm>

#include "kernel/cpu/simd/vec.h"

namespace gnn::cpu::GNN_ISA {

template <class Key>
struct Keyed {
  Key key, at;
};

// Up to here, comparing all pairs in vectors is faster than a radix sort.
constexpr int kFewKeys = 64;

// ranks[i] is the place of keys[i] in the order. Both arrays have room for a vector past `count`.
template <class Key>
GNN_INLINE void RankFew(const Key *keys, int64_t count, Key *ranks) {
  for (int64_t first = 0; first < count; first += kLanes<Key>) {
    const auto own = LoadAs<Vec<Key>>(keys + first);
    Vec<Key> rank{}, ahead = Iota<Key>() + static_cast<Key>(first);
    for (int64_t i = 0; i < count; ++i, ahead -= 1) {
      const Vec<Key> other = Splat(keys[i]);
      rank -= (other < own) | ((other == own) & (ahead > 0));
    }
    StoreAs(ranks + first, rank);
  }
}

// Sorts `items`, which may change places with `spare`, an array as long.
template <class Key>
void SortByKey(Keyed<Key> *&items, Keyed<Key> *&spare, int64_t count) {
  if (count <= kFewKeys) {
    Key keys[kFewKeys] = {}, ranks[kFewKeys];
    for (int64_t i = 0; i < count; ++i) keys[i] = items[i].key;
    RankFew(keys, count, ranks);
    for (int64_t i = 0; i < count; ++i) spare[ranks[i]] = items[i];
    return std::swap(items, spare);
  }
  constexpr int kPasses = sizeof(Key), kDigits = 256;
  const auto digit = [](Key key, int pass) GNN_LAMBDA { return static_cast<uint8_t>(key >> 8 * pass); };
  std::make_unsigned_t<Key> next[kPasses][kDigits] = {};
  for (int64_t i = 0; i < count; ++i) {
    Unroll<kPasses>([&, key = items[i].key](int pass) GNN_LAMBDA { ++next[pass][digit(key, pass)]; });
  }
  for (int pass = 0; pass < kPasses; ++pass) {
    auto *const slots = next[pass];
    if (static_cast<int64_t>(slots[digit(items[0].key, pass)]) == count) continue;
    const int lowest = pass == kPasses - 1 ? kDigits / 2 : 0;  // the last digit has the sign
    std::make_unsigned_t<Key> total = 0;
    for (int i = 0; i < kDigits; ++i) total += std::exchange(slots[i ^ lowest], total);
    const Keyed<Key> *const from = items;
    Keyed<Key> *const to = spare;
    for (int64_t i = 0; i < count; ++i) to[slots[digit(from[i].key, pass)]++] = from[i];
    std::swap(items, spare);
  }
}

// Entries `begin` to `end` of the merge of two sorted runs, in which the left one wins ties.
template <class Key>
void MergePart(const Keyed<Key> *left, int64_t lefts, const Keyed<Key> *right, int64_t rights, int64_t begin,
               int64_t end, Keyed<Key> *out) {
  int64_t i = std::max<int64_t>(0, begin - rights);
  for (int64_t high = std::min(begin, lefts); i < high;) {
    const int64_t middle = i + (high - i) / 2;
    left[middle].key <= right[begin - middle - 1].key ? i = middle + 1 : high = middle;
  }
  int64_t j = begin - i;
  while (i + j < end && i < lefts && j < rights) {
    const bool is_right = right[j].key < left[i].key;
    out[i + j] = *(is_right ? right + j : left + i);
    i += !is_right, j += is_right;
  }
  std::copy_n(i < lefts ? left + i : right + j, end - i - j, out + i + j);
}

}  // namespace gnn::cpu::GNN_ISA
