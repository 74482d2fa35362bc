// Gustavson's algorithm: one pass counts each row of the result, and another fills it. An entry's products are added in
// the order of A's entries, then of B's.
#include "kernel/common/ops/spspmm.h"

#include <numeric>
#include <vector>

#include "kernel/common/sparse_product.h"
#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/sparse/labels.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// Counts distinct labels, in one set after another.
class Counter {
 public:
  explicit Counter(const Labels &labels) : labels_(labels.get()), seen_in_(labels.width()) {}

  void NextSet() {
    if (++set_ != 0) return;
    std::fill(seen_in_.begin(), seen_in_.end(), set_++);
  }

  // How many of these entries of B are new to the set.
  GNN_INLINE int64_t Add(int64_t begin, int64_t end) {
    int64_t count = 0;
    ForEachKey<4>(labels_ + begin, end - begin,
                  [&count, seen_in = seen_in_.data(), set = set_](int64_t, int64_t label)
                      GNN_LAMBDA { count += std::exchange(seen_in[label], set) != set; });
    return count;
  }

 private:
  const int32_t *labels_;
  std::vector<uint32_t> seen_in_;
  uint32_t set_ = 0;
};

// A row of the result is at least as long as each row of B that goes into it.
void FindLeastLengths(const Factors &factors, const Labels &labels, int64_t *lengths) {
  const Buffer<int64_t> distinct(factors.inner);
  Counter counter(labels);
  for (int64_t row = 0; row < factors.inner; ++row) {
    counter.NextSet();
    distinct[row] = counter.Add(factors.b_offsets[row], factors.b_offsets[row + 1]);
  }
  for (int64_t row = 0; row < factors.rows; ++row) {
    lengths[row] = 0;
    for (int64_t entry = factors.a_offsets[row]; entry < factors.a_offsets[row + 1]; ++entry) {
      lengths[row] = std::max(lengths[row], distinct[factors.a_columns[entry]]);
    }
  }
}

// A long count goes in rounds, and stops as soon as the result is known not to fit.
void FindLengths(const Spspmm &op, const Factors &factors, const Labels &labels, const Workload &work,
                 int64_t *lengths) {
  const int64_t rows = factors.rows, round = std::max(kQuickProducts, 16 * (rows + labels.width()));
  const bool is_long = work.Steps(0, rows) > round;
  if (is_long) FindLeastLengths(factors, labels, lengths);
  for (int64_t first = 0, last; first < rows; first = last) {
    if (is_long) CheckProductFits(op, std::accumulate(lengths, lengths + rows, int64_t{0}), false);
    work.Run(first, last = work.After(first, round), [&] {
      return [&, counter = Counter(labels)](int64_t row, int64_t end_row) mutable {
        for (; row < end_row; ++row) {
          int64_t length = 0;
          counter.NextSet();
          factors.ForEachEntry(
              row, [&](int64_t, int64_t begin, int64_t end) GNN_LAMBDA { length += counter.Add(begin, end); });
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
  RowMaker(const Factors &factors, const Labels &labels, const A *a, const A *b, int64_t longest)
      : found(longest),
        sums(longest),
        factors_(factors),
        labels_(labels.get()),
        a_(a),
        b_(b),
        words_(labels.width() / 64 + 1),
        used_(words_.size() / 64 + 1),
        items_(2 * used_.size()),
        terms_(used_.size()) {}

  // Marking reads all of `used_`, which must not cost more than the row's own products.
  GNN_INLINE void Make(int64_t row, int64_t length, int64_t steps) {
    steps < static_cast<int64_t>(used_.size()) ? BySorting(row) : ByMarking(row, length);
  }

  std::vector<int32_t> found;
  std::vector<Sum<A>> sums;

 private:
  struct Word {
    uint64_t marks;
    int64_t before;
  };

  // With a bit set for each label, a label's place in the row is the number of bits before its own: nothing is sorted.
  GNN_INLINE void ByMarking(int64_t row, int64_t length) {
    Word *const words = words_.data();
    uint64_t *const used = used_.data();
    factors_.ForEachEntry(row, [&](int64_t, int64_t begin, int64_t end) GNN_LAMBDA {
      ForEachKey<4>(labels_ + begin, end - begin, [=](int64_t, uint64_t label) GNN_LAMBDA {
        words[label / 64].marks |= uint64_t{1} << label % 64;
        used[label / 4096] |= uint64_t{1} << label / 64 % 64;
      });
    });
    for (int64_t group = 0, count = 0; count < length; ++group) {
      for (uint64_t left = std::exchange(used[group], 0); left != 0; left &= left - 1) {
        Word &word = words[group * 64 + __builtin_ctzll(left)];
        word.before = count;
        count += __builtin_popcountll(word.marks);
      }
    }
    int32_t *const labels = found.data();
    Sum<A> *const totals = sums.data();
    factors_.ForEachEntry(row, [&](int64_t entry, int64_t begin, int64_t end) GNN_LAMBDA {
      const Sum<A> factor = a_[entry];
      for (int64_t i = begin; i < end; ++i) {
        const uint32_t label = labels_[i];
        const Word word = words[label / 64];
        const int64_t place = word.before + __builtin_popcountll(word.marks << (63 - label % 64)) - 1;
        labels[place] = label;
        totals[place] += factor * b_[i];
      }
    });
    for (int64_t i = 0; i < length; ++i) words[static_cast<uint32_t>(labels[i]) / 64].marks = 0;
  }

  void BySorting(int64_t row) {
    Keyed<int32_t> *items = items_.data(), *spare = items + terms_.size();
    int32_t count = 0;
    factors_.ForEachEntry(row, [&](int64_t entry, int64_t begin, int64_t end) GNN_LAMBDA {
      for (int64_t i = begin; i < end; ++i, ++count) {
        items[count] = {labels_[i], count};
        terms_[count] = static_cast<Sum<A>>(a_[entry]) * b_[i];
      }
    });
    SortByKey(items, spare, count);
    for (int64_t i = 0, place = -1; i < count; ++i) {
      place += i == 0 || items[i].key != items[i - 1].key;
      found[place] = items[i].key;
      sums[place] += terms_[items[i].at];
    }
  }

  const Factors &factors_;
  const int32_t *const labels_;
  const A *const a_, *const b_;
  std::vector<Word> words_;
  std::vector<uint64_t> used_;  // a bit for each word that has a mark
  std::vector<Keyed<int32_t>> items_;
  std::vector<Sum<A>> terms_;
};

}  // namespace

GNN_CPU_KERNEL(Spspmm, op) {
  const Factors factors(op);
  const Labels labels(op.caller, factors, op.num_cols);
  const Workload work(factors.rows, factors.a_columns.count, [&](int64_t row) { return factors.Steps(row); });
  const Buffer<int64_t> offsets(factors.rows + 1);
  FindLengths(op, factors, labels, work, offsets.get() + 1);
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
    work.Run(0, factors.rows, [&] {
      return [&, maker = RowMaker<A>(factors, labels, a.get(), b.get(), longest)](int64_t row, int64_t end) mutable {
        for (; row < end; ++row) {
          const int64_t first = offsets[row], length = offsets[row + 1] - first;
          if (length == 0) continue;
          maker.Make(row, length, work.Steps(row, row + 1));
          labels.WriteColumns(maker.found.data(), length, columns, first);
          MoveSums<A>(maker.sums.data(), length, values, first);
        }
      };
    });
  });
}

}  // namespace gnn::cpu::GNN_ISA
