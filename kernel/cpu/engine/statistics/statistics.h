// What SegmentStatistic and its gradient compute in one lane.
#pragma once

#include "kernel/cpu/engine/index/tiles.h"
#include "kernel/cpu/engine/rows/copy.h"

namespace gnn::cpu::GNN_ISA {

struct StatisticProblem {
  Statistic kind;
  // `grad` is absent going forward. With it, `source` is SegmentStatisticGrad's `saved`.
  Matrix source, grad, out;

  bool WritesPositions() const { return grad || !IsPerSegment(kind); }
};

inline Need NeedOf(Statistic kind) { return IsPerSegment(kind) ? Need::kOffsetsAndOrder : Need::kOccupied; }

// What the workers below have in common.
class StatisticWorker {
 public:
  static constexpr bool kMayWritePositions = true;

 protected:
  StatisticWorker(const StatisticProblem &problem, const Segments &segments, const Tiling &tiling)
      : problem_(problem), width_(problem.source.width), segments_(segments), picks_(tiling.rows + kLookAhead) {}

  // Remembers which rows of the source the tile has.
  Rows Locate(const Tile &tile) {
    return rows_ = segments_.RowsAt(tile.first_position, tile.Positions(), picks_.get());
  }

  template <class A>
  void LoadSource(const Tile &tile, A *scratch) {
    LoadRows(problem_.source, Locate(tile), scratch);
  }

  template <class A>
  const A *ViewSource(const Tile &tile, A *scratch) {
    return ViewRows(problem_.source, Locate(tile), scratch);
  }

  const StatisticProblem &problem_;
  const int64_t width_;
  Rows rows_;

 private:
  const Segments &segments_;
  Buffer<int64_t> picks_;
};

// Several buffers of a tile share the first-level cache.
inline Tiling StatisticTiling(const Segments &segments, int64_t width) {
  Tiling tiling(segments, width, kStatisticTile);
  tiling.row_bytes *= 4;
  return tiling;
}

// softmax, log_softmax and logsumexp, and the gradient of logsumexp.
void RunSoftmax(const StatisticProblem &problem, const Segments &segments);
// The gradients of softmax and log_softmax.
void RunSoftmaxGrad(const StatisticProblem &problem, const Segments &segments);
// Both standard deviations, and their gradients.
void RunStd(const StatisticProblem &problem, const Segments &segments);
void RunProdOthers(const StatisticProblem &problem, const Segments &segments);

template <template <class> class Worker>
void RunStatisticWorker(const StatisticProblem &problem, const Segments &segments) {
  WithFloatAccumulator(problem.source.dtype, [&](auto zero) {
    ReduceTiles<Worker<decltype(zero)>>(segments, StatisticTiling(segments, problem.source.width), problem);
  });
}

}  // namespace gnn::cpu::GNN_ISA
