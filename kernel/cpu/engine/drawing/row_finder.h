// Finds a node in a graph's unsorted row, at a cost that follows the rows that are asked about.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>

#include "kernel/common/drawing/walks.h"

namespace gnn::cpu {

// A row is scanned until that has cost as much as a hash table of it, and then gets one. Threads share the tables.
// Which rows have one depends on timing; no answer does.
template <class T>
class RowFinder {
 public:
  // At most about `rows` different rows will be searched.
  RowFinder(const T *indices, int64_t edges, int64_t rows)
      : indices_(indices),
        bits_(BitsFor(std::min({rows, edges / kLongestScanned, kMostRows}))),
        entries_(new Entry[int64_t{1} << bits_]) {}

  int64_t End(int64_t edge) const { return indices_[edge]; }

  Occurrences Find(const WalkRow &row, int64_t node) {
    const T *const ends = indices_ + row.first, wanted = static_cast<T>(node);
    if (uint32_t *const table = row.length > kLongestScanned ? TableOf(row) : nullptr) {
      const uint32_t place = Slot(table, row, wanted);
      return {place == 0 ? 0 : Counts(table, row)[place - 1], row.first + place - 1};
    }
    const int64_t count = std::count(ends, ends + row.length, wanted);
    return {count, count == 0 ? 0 : std::find(ends, ends + row.length, wanted) - indices_};
  }

 private:
  static constexpr int64_t kLongestScanned = 32, kScansPerTable = 16, kMostRows = 1 << 19, kMostProbes = 16;
  // A mapped graph may be far larger than memory. Hubs are met most, and so get their tables first.
  static constexpr int64_t kMostWords = int64_t{1} << 28;

  struct Entry {
    std::atomic<int64_t> node{-1}, scans{0};
    std::atomic<uint32_t *> table{nullptr};
    ~Entry() { delete[] table.load(); }
  };

  // Of a table that `count` keys fill by half at most.
  static int BitsFor(int64_t count) { return 65 - __builtin_clzll(static_cast<uint64_t>(count) | 1); }
  static uint64_t Home(int64_t node, int bits) {
    return static_cast<uint64_t>(node) * 0x9e3779b97f4a7c15 >> (64 - bits);
  }

  // A table is its slots, each 0 or one more than the place in the row where a node first occurs, and then how often
  // the node at each such place occurs.
  static uint32_t *Counts(uint32_t *table, const WalkRow &row) { return table + (int64_t{1} << BitsFor(row.length)); }

  uint32_t &Slot(uint32_t *table, const WalkRow &row, T node) const {
    const int bits = BitsFor(row.length);
    uint64_t at = Home(node, bits);
    while (table[at] != 0 && indices_[row.first + table[at] - 1] != node) at = (at + 1) & ((uint64_t{1} << bits) - 1);
    return table[at];
  }

  uint32_t *TableOf(const WalkRow &row) {
    for (int64_t probe = 0; probe < kMostProbes; ++probe) {
      Entry &entry = entries_[(Home(row.node, bits_) + probe) & ((uint64_t{1} << bits_) - 1)];
      int64_t owner = entry.node.load();
      if (owner < 0 && entry.node.compare_exchange_strong(owner, row.node)) owner = row.node;
      if (owner != row.node) continue;
      if (entry.table.load() == nullptr && ++entry.scans == kScansPerTable) entry.table = NewTable(row);
      return entry.table.load();
    }
    return nullptr;
  }

  __attribute__((noinline)) uint32_t *NewTable(const WalkRow &row) {
    const int64_t words = (int64_t{1} << BitsFor(row.length)) + row.length;
    if ((words_ += words) > kMostWords) {
      words_ -= words;
      return nullptr;
    }
    uint32_t *const table = new uint32_t[words](), *const counts = Counts(table, row);
    for (uint32_t place = 0; place < row.length; ++place) {
      uint32_t &slot = Slot(table, row, indices_[row.first + place]);
      if (slot == 0) slot = place + 1;
      ++counts[slot - 1];
    }
    return table;
  }

  const T *const indices_;
  const int bits_;
  const std::unique_ptr<Entry[]> entries_;
  std::atomic<int64_t> words_{0};
};

}  // namespace gnn::cpu
