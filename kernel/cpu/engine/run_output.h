// Where the inner loop of a reduction leaves each run's result.
#pragma once

#include <algorithm>

#include "kernel/cpu/engine/matrix.h"
#include "kernel/cpu/simd/reducer.h"
#include "kernel/cpu/simd/row_stream.h"

namespace gnn::cpu::GNN_ISA {

template <class A>
struct RunOutput {
  // What an empty run gives, which for a sum is a zero and for a product 1.
  A empty;
  // [runs, width], and Buffers if a row is narrower than a vector. A mean is left as its sum. `args`, which may be null
  // unless there are weights to a min or max, gets each winner's position in the tile, or -1.
  A *values;
  Int<A> *args = nullptr;
  // If not null, it takes the place of `values`: dense rows of the source's dtype, for the finished results, means
  // included. They go from the registers past the cache, which is faster than a copy from scratch.
  char *stream = nullptr;
};

// Writes rows of kVectors, the last of which is moved back to end with the row, from `column` on.
template <class T, Reduce kReduce, int kVectors, bool kMayStream>
class RunWriter {
  using A = Acc<T>;

 public:
  RunWriter(const RunOutput<A> &output, bool is_mean, int64_t width, int64_t column, int64_t last)
      : values_(output.values + column),
        width_(width),
        last_(last),
        is_streamed_(kMayStream && output.stream != nullptr),
        is_mean_(is_mean),
        stream_(reinterpret_cast<T *>(output.stream), width) {}

  // Of a run of `length`. Streamed runs come in order.
  GNN_INLINE void Write(int64_t run, int64_t length, Vec<A> (&row)[kVectors]) {
    if constexpr (kMayStream) {
      if (is_streamed_) {
        if (kReduce == Reduce::kSum && is_mean_)
          Unroll<kVectors>([&](auto j) GNN_LAMBDA { row[j] /= static_cast<A>(std::max<int64_t>(length, 1)); });
        return stream_.Append(row);
      }
    }
    Unroll<kVectors>(
        [&](auto j) GNN_LAMBDA { Store(values_ + run * width_ + (j + 1 < kVectors ? j * kLanes<A> : last_), row[j]); });
  }

  GNN_INLINE void Close() {
    if constexpr (kMayStream) {
      if (is_streamed_) stream_.Close();
    }
  }

 private:
  A *const values_;
  const int64_t width_, last_;
  const bool is_streamed_, is_mean_;
  RowStream<T> stream_;
};

}  // namespace gnn::cpu::GNN_ISA
