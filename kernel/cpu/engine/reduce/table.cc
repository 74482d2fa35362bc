#include "kernel/cpu/engine/reduce/table.h"

#include "kernel/cpu/engine/index/tiles.h"
#include "kernel/cpu/engine/rows/prefetch.h"

namespace gnn::cpu::GNN_ISA {
namespace {

constexpr uint32_t kSpillEvery = kMostBatchRows;

// Moves one element or a vector.
template <class V, int kCount, class E>
GNN_INLINE V Get(const E *from) {
  if constexpr (kCount == 1) return V{*from};
  return LoadAs<V>(from);
}

template <int kCount, class V, class E>
GNN_INLINE void Put(E *to, V value) {
  kCount == 1 ? static_cast<void>(*to = value[0]) : StoreAs(to, value);
}

// Folds kCount columns at a time. kVectors is how many times that makes a row, or 0 to ask the table.
template <class T, Reduce kReduce, bool kArg, int kCount, int kVectors>
void Fold(const TableBatch batch, const Table<Acc<T>> &table, Spills &spills) {
  using A = Acc<T>;
  using Cell = Reducer<A, kReduce, kArg, kCount == 1 ? 16 / sizeof(A) : kCount>;
  using Values = typename Cell::Values;
  using Positions = typename Cell::Positions;
  const int64_t pitch = kVectors ? kVectors * kCount : table.pitch, width = batch.source.width;
  const auto *const source = reinterpret_cast<const T *>(batch.source.data);
  const auto *const end = reinterpret_cast<const T *>(batch.source.end);
  const int64_t *const targets = batch.targets.picks;
  const int64_t *const picks = batch.rows.picks ? batch.rows.picks : Consecutive();
  const bool is_stream = IsLarge(batch.source.bytes);
  const bool is_far = IsFarTable(table.rows, pitch * sizeof(A) + sizeof(*table.counts));
  const int64_t lead = TableLead(pitch * sizeof(A));
  A *const values = table.values;
  Int<A> *const args = table.args;
  uint32_t *const counts = table.counts;
  const auto first_position = static_cast<Int<A>>(batch.first_position);
  const auto rows_per_position = static_cast<uint32_t>(batch.rows_per_position);

  // No row falls due twice in one batch.
  int64_t due[kMostBatchRows], due_count = 0;
  // Short rows are never picked, and so few instructions that the loop around them matters.
  constexpr bool kIsShort = kCount * sizeof(A) <= kMostShortBytes && kVectors == 1;
  constexpr bool kIsTiny = kCount * sizeof(A) <= kMostTinyBytes;
  constexpr int kLevel = kIsTiny ? 1 : PickLevel(kIsa);
  ForEachKey<kIsShort && !kArg ? 4 : 1>(targets, batch.rows.count, [&](int64_t i, int64_t target) GNN_LAMBDA {
    const int64_t pick = kIsShort ? i : picks[i], first = target * pitch, ahead = targets[i + lead] * pitch;
    const T *const row = source + pick * (kCount == 1 ? 1 : width);
    Positions at{};
    if constexpr (kArg) {
      at += first_position +
            static_cast<Int<A>>(rows_per_position == 1 ? pick : static_cast<uint32_t>(pick) / rows_per_position);
    }
    const auto fold = [&](int64_t column, Values next) GNN_LAMBDA {
      Cell cell{Get<Values, kCount>(values + first + column), {}};
      if constexpr (kArg) {
        const auto arg = Get<Positions, kCount>(args + first + column);
        cell.arg = arg < 0 ? at : arg;
      }
      cell.Add(next, at);
      Put<kCount>(values + first + column, cell.value);
      if constexpr (kArg) Put<kCount>(args + first + column, cell.arg);
    };
    const auto prefetch = [&](int64_t column) GNN_LAMBDA {
      Prefetch<kLevel>(values, (ahead + column) * static_cast<int64_t>(sizeof(A)));
      if constexpr (kArg) Prefetch<kLevel>(args, (ahead + column) * static_cast<int64_t>(sizeof(A)));
      if (!kIsShort && is_stream) Prefetch<2>(row + column, kStreamAhead);
    };
    if (!kIsTiny || is_far) Prefetch(counts, targets[i + lead] * sizeof(*counts));
    if constexpr (kIsShort) {
      if (kCount > 1 || is_far) prefetch(0);
      if (i % (kIsTiny ? 4 : 2) == 0) Prefetch<2>(row, kStreamAhead);
      fold(0, Get<Values, kCount>(reinterpret_cast<const A *>(row)));
    } else {
      constexpr int kLineColumns = kCacheLine / sizeof(A);
      for (int64_t column = 0; column < pitch; column += kLineColumns) prefetch(column);
      for (int64_t column = 0; column < pitch - kCount; column += kCount) fold(column, Load(row + column));
      fold(pitch - kCount, LoadBefore(row + pitch - kCount, end));
    }
    const uint32_t seen = counts[target] = IsExtremum(kReduce) ? 1 : counts[target] + 1;
    if constexpr (kReduce == Reduce::kSum && std::is_same_v<A, float>) {
      if (__builtin_expect(seen % kSpillEvery == 0, false)) due[due_count++] = target;
    }
  });
  if constexpr (std::is_same_v<A, float>) {
    for (int64_t i = 0; i < due_count; ++i) spills.Take(due[i], values + due[i] * pitch, pitch);
  }
}

template <class A, Reduce kReduce, bool kArg>
void Choose(const TableBatch &batch, const Table<A> &table, Spills &spills) {
  constexpr int kShort = 16 / sizeof(A), kWidth = kLanes<A>;
  if (table.pitch == 1) return Fold<A, kReduce, kArg, 1, 1>(batch, table, spills);
  if (table.pitch == kShort) return Fold<A, kReduce, kArg, kShort, 1>(batch, table, spills);
  if constexpr (kMostShortBytes > 16) {
    if (table.pitch == 2 * kShort) return Fold<A, kReduce, kArg, 2 * kShort, 1>(batch, table, spills);
  }
  if constexpr (std::is_same_v<A, float>) {
    WithStoredType<A>(batch.source.dtype, [&](auto stored) {
      using T = decltype(stored);
      auto fold = Fold<T, kReduce, kArg, kWidth, 0>;
      if constexpr (!kArg && kReduce != Reduce::kMul) {
        Unroll<kFixedPitches>([&](auto i) {
          if (table.pitch == kWidth << i) fold = Fold<T, kReduce, kArg, kWidth, 1 << i>;
        });
      }
      fold(batch, table, spills);
    });
  } else {
    Fold<A, kReduce, kArg, kWidth, 0>(batch, table, spills);
  }
}

}  // namespace

void Spills::Take(int64_t row, float *values, int64_t pitch) {
  std::vector<double> &sums = sums_.try_emplace(row, pitch).first->second;
  for (int64_t i = 0; i < pitch; ++i) sums[i] += std::exchange(values[i], 0);
}

void Spills::GiveBack(const Table<float> &table) const {
  for (const auto &[row, sums] : sums_) {
    float *const values = table.values + row * table.pitch;
    for (int64_t i = 0; i < table.pitch; ++i) values[i] = static_cast<float>(sums[i] + values[i]);
  }
}

template <class A>
void FoldIntoTable(Reduce reduce, const TableBatch &batch, const Table<A> &table, Spills &spills) {
  WithReduce(reduce, table.args != nullptr, [&](auto kind, auto with_arg) {
    Choose<A, decltype(kind)::value, decltype(with_arg)::value>(batch, table, spills);
  });
}

void AddElements(const float *values, const Rows targets, double *sums, int64_t rows) {
  const auto add_all = [=](auto is_far) GNN_LAMBDA {
    ForEachKey(targets.picks, targets.count, [=](int64_t i, int64_t target) GNN_LAMBDA {
      if (is_far) Prefetch(sums, targets.picks[i + kLookAhead] * sizeof(*sums));
      sums[target] += values[i];
    });
  };
  IsFarTable(rows, sizeof(*sums)) ? add_all(std::true_type{}) : add_all(std::false_type{});
}

template void FoldIntoTable(Reduce, const TableBatch &, const Table<float> &, Spills &);
template void FoldIntoTable(Reduce, const TableBatch &, const Table<double> &, Spills &);
template void FoldIntoTable(Reduce, const TableBatch &, const Table<int64_t> &, Spills &);

}  // namespace gnn::cpu::GNN_ISA
