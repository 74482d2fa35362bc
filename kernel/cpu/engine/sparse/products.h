// The scalar products of a row of a sparse product, a block at a time.
//
// Rows of B are short, so loops over them mostly mispredict their ends. They are copied in whole vectors into one list,
// and all other loops run over that.
#pragma once

#include "kernel/cpu/engine/sparse/labels.h"

namespace gnn::cpu::GNN_ISA {

class Products {
 public:
  static constexpr int kBlock = 1024, kStep = 8, kRoom = kBlock + 2 * kStep;

  Products(const Factors &factors, const Labels &labels)
      : offsets_(factors.a_offsets),
        labels_(labels.get()),
        count_(factors.b_columns.count),
        last_(offsets_[factors.rows] - 1),
        spans_(factors.a_columns.count),
        work_(factors.rows, factors.a_columns.count, [&](int64_t row) {
          int64_t steps = 0;
          factors.ForEachEntry(row, [&](int64_t entry, int64_t begin, int64_t end) GNN_LAMBDA {
            spans_[entry] = {begin, end};
            steps += 1 + end - begin;
          });
          return steps;
        }) {}

  const Workload &work() const { return work_; }

  // Fills `labels`, which has kRoom, and calls body(count), until the row is done: once, if it has under kBlock steps.
  template <class Body>
  GNN_INLINE void List(int64_t row, int32_t *labels, Body body) const {
    List<false, float>(row, nullptr, nullptr, labels, nullptr, body);
  }

  // The same, with each product of the values `a` and `b` in `terms`.
  template <bool kWithTerms = true, class A, class Body>
  GNN_INLINE void List(int64_t row, const A *a, const A *b, int32_t *labels, Sum<A> *terms, Body body) const {
    constexpr int64_t kLead = 6;
    int64_t count = 0;
    for (int64_t entry = offsets_[row], end = offsets_[row + 1]; entry < end; ++entry) {
      const Span span = spans_[entry];
      const int64_t soon = spans_[std::min(entry + kLead, last_)].begin;
      __builtin_prefetch(labels_ + soon);
      if constexpr (kWithTerms) __builtin_prefetch(b + soon);
      for (int64_t i = span.begin; i < span.end; i += kStep) {
        int32_t last_labels[kStep];
        std::memcpy(labels + count, ReadableFrom(labels_ + i, labels_ + count_, last_labels), sizeof(last_labels));
        if constexpr (kWithTerms) {
          A last_values[kStep];
          const auto values = LoadAs<typename VectorOf<A, kStep>::Type>(ReadableFrom(b + i, b + count_, last_values));
          StoreAs(terms + count, __builtin_convertvector(values, typename VectorOf<Sum<A>, kStep>::Type) *
                                     static_cast<Sum<A>>(a[entry]));
        }
        count += std::min<int64_t>(kStep, span.end - i);
        if (count >= kBlock) body(std::exchange(count, 0));
      }
    }
    body(count);
  }

 private:
  // The entries of B that an entry of A multiplies.
  struct Span {
    int64_t begin, end;
  };

  const Indices offsets_;
  const int32_t *const labels_;
  const int64_t count_, last_;
  const Buffer<Span> spans_;
  const Workload work_;
};

}  // namespace gnn::cpu::GNN_ISA
