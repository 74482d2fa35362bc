// Gustavson's algorithm: one pass counts each row of the result, and another fills it. An entry's products are added in
// the order of A's entries, then of B's.
#include "kernel/common/ops/spspmm.h"

#include <numeric>
#include <vector>

#include "kernel/common/products/sparse_product.h"
#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/sparse/products.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// Counts distinct labels, in one set after another.
class Counter {
 public:
  explicit Counter(const Labels &labels) : seen_in_(labels.width()) {}

  void NextSet() {
    if (++set_ != 0) return;
    std::fill(seen_in_.begin(), seen_in_.end(), set_++);
  }

  // How many of these are new to the set.
  int64_t Add(const int32_t *labels, int64_t count) {
    int64_t added = 0;
    ForEachKey(labels, count, [&added, seen_in = seen_in_.data(), set = set_](int64_t, int64_t label) GNN_LAMBDA {
      added += std::exchange(seen_in[label], set) != set;
    });
    return added;
  }

 private:
  std::vector<uint32_t> seen_in_;
  uint32_t set_ = 0;
};

// A row of the result is at least as long as each row of B that goes into it.
void FindLeastLengths(const Factors &factors, const Labels &labels, int64_t *lengths) {
  const Buffer<int64_t> distinct(factors.inner);
  Counter counter(labels);
  for (int64_t row = 0; row < factors.inner; ++row) {
    counter.NextSet();
    distinct[row] =
        counter.Add(labels.get() + factors.b_offsets[row], factors.b_offsets[row + 1] - factors.b_offsets[row]);
  }
  for (int64_t row = 0; row < factors.rows; ++row) {
    lengths[row] = 0;
    for (int64_t entry = factors.a_offsets[row]; entry < factors.a_offsets[row + 1]; ++entry) {
      lengths[row] = std::max(lengths[row], distinct[factors.a_columns[entry]]);
    }
  }
}

// A long count goes in rounds, and stops as soon as the result is known not to fit.
void FindLengths(const Spspmm &op, const Factors &factors, const Labels &labels, const Products &products,
                 int64_t *lengths) {
  const Workload &work = products.work();
  const int64_t rows = factors.rows, round = std::max(kQuickProducts, 16 * (rows + labels.width()));
  const bool is_long = work.Steps(0, rows) > round;
  if (is_long) FindLeastLengths(factors, labels, lengths);
  for (int64_t first = 0, last; first < rows; first = last) {
    if (is_long) CheckProductFits(op, std::accumulate(lengths, lengths + rows, int64_t{0}), false);
    work.Run(first, last = work.After(first, round), [&] {
      return [&, counter = Counter(labels)](int64_t row, int64_t end_row) mutable {
        int32_t listed[Products::kRoom];
        for (; row < end_row; ++row) {
          int64_t length = 0;
          counter.NextSet();
          products.List(row, listed, [&](int64_t count) { length += counter.Add(listed, count); });
          lengths[row] = length;
        }
      };
    });
  }
}

// One thread's scratch space, in which it makes a row at a time: `found` gets its labels in order, and `sums` its sums.
template <class A>
class RowMaker {
 public:
  RowMaker(const Products &products, const Labels &labels, const A *a, const A *b, int64_t longest)
      : found(longest),
        sums(longest),
        products_(products),
        a_(a),
        b_(b),
        words_(labels.width() / 64 + 1),
        used_(words_.size() / 64 + 1),
        marked_(longest + kAtOnce),
        items_(2 * used_.size()),
        unsorted_(used_.size()) {}

  void Make(int64_t row) {
    const int64_t steps = products_.work().Steps(row, row + 1);
    // Marking reads all of `used_`, which must not cost more than the row's own products.
    if (steps < static_cast<int64_t>(used_.size())) return BySorting(row);
    if (steps < Products::kBlock) {
      products_.List(row, a_, b_, labels_, terms_, [&](int64_t count) { Mark(count), Number(), Add(count); });
    } else {
      products_.List(row, labels_, [&](int64_t count) { Mark(count); });
      Number();
      products_.List(row, a_, b_, labels_, terms_, [&](int64_t count) { Add(count); });
    }
    ForEachKey(marked_.data(), marked_count_,
               [words = words_.data()](int64_t, int64_t word) GNN_LAMBDA { words[word].marks = 0; });
  }

  std::vector<int32_t> found;
  std::vector<Sum<A>> sums;

 private:
  // Marked words are listed this many at a time, and the excess overwritten, which spares a branch on each.
  static constexpr int kAtOnce = 4;

  // With a bit set for each label, a label's place in the row is the number of bits before its own: nothing is sorted.
  struct Word {
    uint64_t marks;
    int64_t before;
  };

  __attribute__((noinline)) void Mark(int64_t count) {
    ForEachKey(labels_, count, [words = words_.data(), used = used_.data()](int64_t, uint64_t label) GNN_LAMBDA {
      words[label / 64].marks |= uint64_t{1} << label % 64;
      used[label / 4096] |= uint64_t{1} << label / 64 % 64;
    });
  }

  __attribute__((noinline)) void Number() {
    int32_t *const list = marked_.data();
    int64_t listed = 0, group = 0;
    for (uint64_t left : used_) {
      int32_t *next = list + listed;
      listed += __builtin_popcountll(left);
      do {
        Unroll<kAtOnce>([&](int) GNN_LAMBDA {
          *next++ = group * 64 + __builtin_ctzll(left | uint64_t{1} << 63);
          left &= left - 1;
        });
      } while (left != 0);
      ++group;
    }
    std::fill(used_.begin(), used_.end(), 0);
    ForEachKey(list, marked_count_ = listed,
               [words = words_.data(), count = int64_t{0}](int64_t, int64_t word) mutable GNN_LAMBDA {
                 words[word].before = std::exchange(count, count + __builtin_popcountll(words[word].marks));
               });
  }

  __attribute__((noinline)) void Add(int64_t count) {
    int32_t places[Products::kRoom];
    for (int64_t i = 0; i < count; ++i) {
      const uint32_t label = labels_[i];
      const Word word = words_[label / 64];
      places[i] = word.before + __builtin_popcountll(word.marks << (63 - label % 64)) - 1;
    }
    ForEachKey(places, count, [this, to = found.data(), totals = sums.data()](int64_t i, int64_t place) GNN_LAMBDA {
      to[place] = labels_[i];
      totals[place] += terms_[i];
    });
  }

  void BySorting(int64_t row) {
    Keyed<int32_t> *items = items_.data(), *spare = items + unsorted_.size();
    int32_t total = 0;
    products_.List(row, a_, b_, labels_, terms_, [&](int64_t count) {
      for (int64_t i = 0; i < count; ++i, ++total) items[total] = {labels_[i], total}, unsorted_[total] = terms_[i];
    });
    SortByKey(items, spare, total);
    for (int64_t i = 0, place = -1; i < total; ++i) {
      place += i == 0 || items[i].key != items[i - 1].key;
      found[place] = items[i].key;
      sums[place] += unsorted_[items[i].at];
    }
  }

  const Products &products_;
  const A *const a_, *const b_;
  int32_t labels_[Products::kRoom];
  Sum<A> terms_[Products::kRoom];
  std::vector<Word> words_;
  std::vector<uint64_t> used_;   // a bit for each word that has a mark
  std::vector<int32_t> marked_;  // those words, in order
  int64_t marked_count_ = 0;
  std::vector<Keyed<int32_t>> items_;
  std::vector<Sum<A>> unsorted_;
};

}  // namespace

GNN_CPU_KERNEL(Spspmm, op) {
  const Factors factors(op);
  const Labels labels(op.caller, factors, op.num_cols);
  const Products products(factors, labels);
  const Buffer<int64_t> offsets(factors.rows + 1);
  FindLengths(op, factors, labels, products, offsets.get() + 1);
  int64_t longest = offsets[0] = 0;
  for (int64_t row = 0; row < factors.rows; ++row) {
    longest = std::max(longest, offsets[row + 1]);
    offsets[row + 1] += offsets[row];
  }

  const int64_t total = offsets[factors.rows];
  if (!op.size) CheckProductFits(op, total, true);
  const Indices columns(SizeResult(op.caller, op.out_indices, 0, total));
  const Matrix values(SizeResult(op.caller, op.out_values, 0, total));
  Indices(op.out_indptr).Write(0, factors.rows + 1, offsets.get());
  columns.Visit([&](auto *out) { std::fill(out + total, out + columns.count, -1); });
  ZeroRows(values, total, columns.count);

  WithAccumulator(values.dtype, [&](auto zero) {
    using A = decltype(zero);
    const Widened<A> a(op.values_a), b(op.values_b);
    products.work().Run(0, factors.rows, [&] {
      return [&, maker = RowMaker<A>(products, labels, a.get(), b.get(), longest)](int64_t row, int64_t end) mutable {
        for (; row < end; ++row) {
          const int64_t first = offsets[row], length = offsets[row + 1] - first;
          if (length == 0) continue;
          maker.Make(row);
          labels.WriteColumns(maker.found.data(), length, columns, first);
          MoveSums<A>(maker.sums.data(), length, values, first);
        }
      };
    });
  });
}

}  // namespace gnn::cpu::GNN_ISA
