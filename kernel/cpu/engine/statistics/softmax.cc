#include "kernel/cpu/engine/statistics/softmax.h"

#include "kernel/cpu/engine/statistics/statistics.h"

namespace gnn::cpu::GNN_ISA {
namespace {

template <class A>
class SoftmaxWorker : public StatisticWorker {
 public:
  using Summary = SoftmaxSummary;

  SoftmaxWorker(const StatisticProblem &problem, const Segments &segments, const Tiling &tiling)
      : StatisticWorker(problem, segments, tiling),
        softmax_(tiling, width_, problem.kind == Statistic::kSoftmax ? SoftmaxUse::kRatios : SoftmaxUse::kAnything),
        grad_(problem.grad ? tiling.runs * width_ : 0) {}

  void Whole(const Tile &tile) {
    Measure(tile);
    if (problem_.WritesPositions()) return WritePositions(tile);
    StoreRows(problem_.out, tile.SegmentRows(), softmax_.LogSumExp(tile.runs));
  }

  Summary Summarise(const Tile &tile) {
    Measure(tile);
    return softmax_.Summary();
  }

  void Merge(Summary &summary, const Summary &next) const {
    for (int64_t column = 0; column < width_; ++column) summary.Merge(next, column);
  }

  void Finish(const Span &span, const Summary &summary) {
    if (problem_.WritesPositions()) return;
    softmax_.Restore(summary);
    StoreRows(problem_.out, {span.first_segment, 1}, softmax_.LogSumExp(1));
  }

  void Apply(const Tile &tile, const Span &, const Summary &summary) {
    input_ = ViewSource(tile, softmax_.x());
    softmax_.Resume(tile, input_, Next(), summary);
    WritePositions(tile);
  }

 private:
  void Measure(const Tile &tile) {
    input_ = ViewSource(tile, softmax_.x());
    softmax_.Measure(tile, input_, Next());
  }

  Upcoming Next() const { return {rows_, problem_.source, {}, problem_.WritesPositions() ? problem_.out : Matrix()}; }

  void WritePositions(const Tile &tile) {
    if (problem_.kind == Statistic::kSoftmax) {
      softmax_.Softmax(tile);
    } else if (problem_.grad) {
      LoadRows(problem_.grad, tile.SegmentRows(), grad_.get());
      softmax_.ScaledSoftmax(tile, grad_.get());
    } else {
      softmax_.LogSoftmax(tile, input_);
    }
    StoreRows(problem_.out, rows_, softmax_.x());
  }

  TileSoftmax<A> softmax_;
  const A *input_ = nullptr;
  Buffer<A> grad_;
};

}  // namespace

void RunSoftmax(const StatisticProblem &problem, const Segments &segments) {
  RunStatisticWorker<SoftmaxWorker>(problem, segments);
}

}  // namespace gnn::cpu::GNN_ISA
