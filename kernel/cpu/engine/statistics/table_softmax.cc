#include "kernel/cpu/engine/statistics/table_softmax.h"

#include <atomic>

#include "kernel/cpu/engine/reduce/reduction.h"
#include "kernel/cpu/engine/reduce/table_scatter.h"
#include "kernel/cpu/engine/statistics/softmax.h"

namespace gnn::cpu::GNN_ISA {
namespace {

constexpr int64_t kTermsAtOnce = 2048;
using Batch = float[kTermsAtOnce + kLanes<float>];

bool Suits(Statistic kind, const Array &data, const Grouping &grouping) {
  return kind == Statistic::kSoftmax && data.dtype != DType::kFloat64 && grouping.Lanes() == 1 &&
         SuitsTables(grouping) && SuitsTableSoftmax(grouping.length, grouping.segments, grouping.features);
}

// A float32 term for each element of the op's output, and the terms' sums by segment.
template <class Op>
class Terms {
 public:
  // A float32 output holds the terms until it is written.
  Terms(const Op &op, const Grouping &grouping)
      : op_(op),
        grouping_(grouping),
        index_(LaneIndex(grouping, op.index, op.caller, 0)),
        own_(op.out.dtype == DType::kFloat32 ? 0 : op.out.Count()) {
    sum_.src = {own_.get() ? own_.get() : op.out.data, DType::kFloat32, op.out.shape};
  }

  Matrix RowsOf(const Array &array) const { return {array, 0, grouping_.features, grouping_.features}; }
  Matrix terms() const { return RowsOf(sum_.src); }

  // body(rows, elements, out) gives the terms of some rows, unless it returns false.
  template <class Body>
  void Fill(Body body) const {
    ForEachBatch([&](Rows rows, float *out) {
      if (body(rows, rows.count * grouping_.features, out)) StoreRows(terms(), rows, out);
    });
  }

  // Zeroes the terms of padding, whose values must not decide whether the others need a shift.
  void LeaveOutPadding(Rows rows, float *terms) const {
    if (!grouping_.is_padded) return;
    alignas(kCacheLine) int64_t segments[kTermsAtOnce];
    index_.Read(rows.first, rows.count, segments);
    ZeroPadding({0, rows.count, segments}, grouping_.segments, grouping_.features * sizeof(float), terms);
  }

  void Sum() {
    // Padding reads a spare row.
    sums_ = Buffer<float>((grouping_.segments + 1) * grouping_.features);
    std::fill_n(sums_.get() + grouping_.segments * grouping_.features, grouping_.features, 1.0f);
    sum_.out = {sums_.get(), DType::kFloat32, {grouping_.segments, grouping_.features}};
    sum_.index = op_.index, sum_.caller = op_.caller;
    RunTableScatter(PlanOf(sum_, grouping_), sum_, grouping_);
  }

  // body(rows, elements, sums) turns the sums of some rows' segments into their output.
  template <class Body>
  void Write(Body body) const {
    const Matrix sums = RowsOf(sum_.out);
    Matrix out = RowsOf(op_.out);
    out.streaming = out.streaming && own_.get() != nullptr;  // else the lines have just been read
    ForEachBatch([&](Rows rows, float *values) {
      alignas(kCacheLine) int64_t picks[kTermsAtOnce + kLookAhead];
      const Rows segments = index_.Pick(grouping_.segments, rows.first, rows.count, picks);
      LoadRows(sums, segments, values);
      body(rows, rows.count * grouping_.features, values);
      if (grouping_.is_padded) ZeroPadding(segments, grouping_.segments, sums.RowBytes(), values);
      StoreRows(out, rows, values);
    });
  }

 private:
  template <class Body>
  void ForEachBatch(Body body) const {
    const int64_t most = kTermsAtOnce / grouping_.features;
    ParallelRanges(grouping_.length, 16 * grouping_.features, [&](int64_t first, int64_t end) {
      alignas(kCacheLine) Batch values;
      for (; first < end; first += most) body(Rows{first, std::min(most, end - first)}, values);
    });
  }

  const Op &op_;
  const Grouping &grouping_;
  const Indices index_;
  Buffer<float> own_, sums_;
  SegmentReduce sum_;
};

}  // namespace

bool TryTableSoftmax(const SegmentStatistic &op, const Grouping &grouping) {
  if (!Suits(op.kind, op.src, grouping)) return false;
  Terms terms(op, grouping);
  const Matrix source = terms.RowsOf(op.src), exps = terms.terms();
  std::atomic<bool> needs_shift{false};
  terms.Fill([&](Rows rows, int64_t count, float *out) {
    if (needs_shift) return false;
    const Upcoming next(rows, source, {}, exps);
    ForEachVector<float>(count, [=, x = ViewRows(source, rows, out)](int64_t i) GNN_LAMBDA {
      next.Prefetch(i);
      Store(out + i, Exp<kExpScale>(Load(x + i)));
    });
    terms.LeaveOutPadding(rows, out);
    int32_t large = 0;
    for (int64_t i = 0; i < count; ++i) large |= out[i] > kMostUnshifted;
    if (large != 0) needs_shift = true;
    return true;
  });
  if (needs_shift) return false;
  terms.Sum();
  terms.Write([&](Rows rows, int64_t count, float *sums) {
    // Read exactly: the rows that follow may be another thread's to overwrite.
    const float *const exp = reinterpret_cast<const float *>(exps.Row(rows.first));
    int32_t outside = 0;
    for (int64_t i = 0; i < count; ++i) outside |= !NeedsNoShift(sums[i]), sums[i] = exp[i] / sums[i];
    if (outside != 0) needs_shift = true;
  });
  return !needs_shift;
}

bool TryTableSoftmaxGrad(const SegmentStatisticGrad &op, const Grouping &grouping) {
  if (!Suits(op.kind, op.saved, grouping)) return false;
  Terms terms(op, grouping);
  const Matrix saved = terms.RowsOf(op.saved), grads = terms.RowsOf(op.grad);
  const auto map = [&](auto function) {
    return [&, function](Rows rows, int64_t count, float *values) {
      alignas(kCacheLine) Batch staged_y, staged_grad;
      const float *const y = ViewRows(saved, rows, staged_y), *const grad = ViewRows(grads, rows, staged_grad);
      ForEachVector<float>(count, [=, next = Upcoming(rows, saved, grads, {})](int64_t i) GNN_LAMBDA {
        next.Prefetch(i);
        Store(values + i, function(Load(y + i), Load(grad + i), values + i));
      });
      return true;
    };
  };
  terms.Fill(map([](Vec<float> y, Vec<float> grad, const float *) GNN_LAMBDA { return y * grad; }));
  terms.Sum();
  terms.Write(map([](Vec<float> y, Vec<float> grad, const float *sum) GNN_LAMBDA { return y * (grad - Load(sum)); }));
  return true;
}

}  // namespace gnn::cpu::GNN_ISA
