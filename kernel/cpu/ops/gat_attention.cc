#include "kernel/common/ops/gat_attention.h"

#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/reduce/reduction.h"
#include "kernel/cpu/engine/statistics/softmax.h"

namespace gnn::cpu::GNN_ISA {
namespace {

struct PlannedAttention {
  const GatAttention &op;
  Matrix out;
  // Of the weighted sum of the neighbours.
  ReductionPlan plan;
};

// One pass over the edges: a tile's scores become weights in the cache and are used at once. The parts of a long row
// are each normalised alone, then merged by their shares of the running softmax.
template <class A>
class Worker {
 public:
  struct Summary {
    SoftmaxSummary softmax;
    std::vector<double> values;
  };
  static constexpr bool kMayWritePositions = false;

  Worker(const PlannedAttention &planned, const Segments &, const Tiling &tiling)
      : op_(planned.op),
        plan_(planned.plan),
        columns_(op_.indices, op_.caller, "indices"),
        x_(op_.x),
        score_src_(op_.score_src),
        score_dst_(op_.score_dst),
        out_(planned.out),
        heads_(score_src_.width),
        softmax_(tiling, heads_, SoftmaxUse::kRatios),
        picks_(tiling.rows + kLookAhead),
        row_scores_(tiling.runs * heads_),
        values_(tiling.runs * x_.width) {}

  void Whole(const Tile &tile) {
    char *const out = out_.Row(tile.first_segment);
    if (plan_.sink == Sink::kStream) return Attend(tile, values_.get(), out);
    Attend(tile, plan_.sink == Sink::kOutput ? reinterpret_cast<A *>(out) : values_.get());
    if (plan_.sink == Sink::kScratch) StoreRows(out_, tile.SegmentRows(), values_.get());
  }

  Summary Summarise(const Tile &tile) {
    Attend(tile, values_.get());
    return {softmax_.Summary(), {values_.get(), values_.get() + x_.width}};
  }

  void Merge(Summary &summary, const Summary &next) const {
    const int64_t features = x_.width / heads_;
    for (int64_t head = 0; head < heads_; ++head) {
      const auto [before, after] = summary.softmax.Merge(next.softmax, head);
      for (int64_t i = head * features; i < (head + 1) * features; ++i) {
        summary.values[i] = summary.values[i] * before + next.values[i] * after;
      }
    }
  }

  void Finish(const Span &span, const Summary &summary) {
    std::copy(summary.values.begin(), summary.values.end(), values_.get());
    StoreRows(out_, {span.first_segment, 1}, values_.get());
  }

 private:
  void Attend(const Tile &tile, A *values, char *stream = nullptr) {
    const Rows neighbours = columns_.Pick(op_.x.shape[0], tile.first_position, tile.Positions(), picks_.get());
    A *const weights = softmax_.x(), *const spare = softmax_.spare();
    LoadRows(score_src_, neighbours, weights);
    LoadRows(score_dst_, tile.SegmentRows(), row_scores_.get());
    const Vec<A> slope = Splat(static_cast<A>(op_.negative_slope));
    ForEachVector(tile, row_scores_.get(), heads_, spare, [=](int64_t i, Vec<A> row_score) GNN_LAMBDA {
      Store(weights + i, LeakyRelu(row_score + Load(weights + i), slope));
    });
    softmax_.Measure(tile, weights);
    softmax_.Softmax(tile);
    if (op_.edge_scale) {
      LoadRows(Matrix(*op_.edge_scale), tile.PositionRows(), spare);
      ForEachVector<A>(tile.Positions() * heads_,
                       [=](int64_t i) GNN_LAMBDA { Store(weights + i, Load(weights + i) * Load(spare + i)); });
    }
    ReduceRuns<A>(plan_, tile, {x_, neighbours, weights, heads_}, {0, values, nullptr, stream});
  }

  const GatAttention &op_;
  const ReductionPlan &plan_;
  const Indices columns_;
  const Matrix x_, score_src_, score_dst_, out_;
  const int64_t heads_;
  TileSoftmax<A> softmax_;
  Buffer<int64_t> picks_;
  Buffer<A> row_scores_, values_;
};

}  // namespace

GNN_CPU_KERNEL(GatAttention, op) {
  const Segments graph = GraphRows(op.indptr, op.indices, op.caller);
  const int64_t heads = op.x.shape[1], width = heads * op.x.shape[2];
  if (width == 0) return CheckColumns(graph, Indices(op.indices, op.caller, "indices"), op.x.shape[0]);
  Tiling tiling(graph, width, {kAttentionTileScores, 1, kAttentionTileResults});
  tiling.rows = Tiling(graph, heads, {kAttentionTileScores, 64}).rows;
  const Matrix out = OutputOfPicks(op.out);
  ReductionFacts facts{Reduce::kSum, Matrix(op.x), out};
  facts.is_picked = true, facts.heads = heads, facts.may_stage = false;
  const PlannedAttention planned{op, out, PlanReduction(facts, kIsa)};
  WithFloatAccumulator(op.x.dtype, [&](auto zero) { ReduceTiles<Worker<decltype(zero)>>(graph, tiling, planned); });
}

}  // namespace gnn::cpu::GNN_ISA
