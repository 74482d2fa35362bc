// The inner loop of a table scatter.
#pragma once

#include <unordered_map>
#include <vector>

#include "kernel/cpu/engine/rows/copy.h"
#include "kernel/cpu/engine/tuning.h"
#include "kernel/cpu/simd/reducer.h"

namespace gnn::cpu::GNN_ISA {

constexpr int kMostShortBytes = MostShortBytes(kIsa);

// Rows of running results, each padded to a pitch that whole vectors can load and store.
template <class A>
struct Table {
  A *values;
  // Null unless positions are wanted. -1 until a row is folded in.
  Int<A> *args;
  // For a min or max, only whether there were any. Null for Loop::kElementSums.
  uint32_t *counts;
  int64_t pitch, rows;

  static int64_t Pitch(int64_t features) {
    constexpr int64_t kShort = 16 / sizeof(A);
    const int64_t unit = features * sizeof(A) <= kMostShortBytes ? kShort : kLanes<A>;
    return features == 1 ? 1 : (features + unit - 1) / unit * unit;
  }
};

// A float32 sum that has run long is moved aside into doubles, and starts again: left alone it would drift, and stop
// counting at 2^24.
class Spills {
 public:
  void Take(int64_t row, float *values, int64_t pitch);
  void GiveBack(const Table<float> &table) const;

 private:
  std::unordered_map<int64_t, std::vector<double>> sums_;
};

constexpr int64_t kMostBatchRows = 1024;

// Source row rows[i] goes to table row targets[i], from position first_position + rows[i] / rows_per_position.
struct TableBatch {
  // Dense. Of the accumulator's dtype, and readable for a vector past its rows, unless ReadsInPlace.
  Matrix source;
  Rows targets, rows;
  int64_t first_position, rows_per_position;
};

template <class A>
bool ReadsInPlace(const Matrix &source) {
  return std::is_same_v<A, float> && source.width * sizeof(A) > kMostShortBytes;
}

template <class A>
void FoldIntoTable(Reduce reduce, const TableBatch &batch, const Table<A> &table, Spills &spills);

// Adds values[i] to sums[targets[i]], of `rows` in all. Doubles need no counts and no Spills, so this writes one place
// for a value where FoldIntoTable writes two.
void AddElements(const float *values, Rows targets, double *sums, int64_t rows);

}  // namespace gnn::cpu::GNN_ISA
