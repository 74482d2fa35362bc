// The product of a segment's other elements, as (those before) * (those after). Dividing the whole product instead
// would be wrong at a zero, an infinity or an underflow.
#include "kernel/cpu/engine/reduce/runs.h"
#include "kernel/cpu/engine/statistics/statistics.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// Row i of `others` becomes `outside` times the product of the `count` rows but row i. `outside` is overwritten.
template <class A>
void MultiplyOthers(const A *rows, int64_t count, int64_t width, A *outside, A *others) {
  for (int64_t i = 0; i < count; ++i) {
    for (int64_t j = 0; j < width; ++j) others[i * width + j] = outside[j], outside[j] *= rows[i * width + j];
  }
  std::fill_n(outside, width, A{1});
  for (int64_t i = count; i-- > 0;) {
    for (int64_t j = 0; j < width; ++j) others[i * width + j] *= outside[j], outside[j] *= rows[i * width + j];
  }
}

template <class A>
class ProdOthersWorker : public StatisticWorker {
 public:
  // A row for each part of the segment: its product and, after Finish, the product of the other parts.
  using Summary = std::vector<A>;

  ProdOthersWorker(const StatisticProblem &problem, const Segments &segments, const Tiling &tiling)
      : StatisticWorker(problem, segments, tiling),
        part_length_(tiling.rows),
        multiply_(Reduce::kMul, width_),
        x_(tiling.rows * width_),
        others_(tiling.rows * width_),
        row_(width_) {}

  void Whole(const Tile &tile) {
    LoadSource(tile, x_.get());
    for (int64_t run = 0; run < tile.runs; ++run) {
      const int64_t begin = tile.bounds[run], count = tile.bounds[run + 1] - begin;
      std::fill_n(row_.get(), width_, A{1});
      MultiplyOthers(x_.get() + begin * width_, count, width_, row_.get(), others_.get() + begin * width_);
    }
    StoreRows(problem_.out, rows_, others_.get());
  }

  Summary Summarise(const Tile &tile) {
    LoadSource(tile, x_.get());
    multiply_(tile, x_.get(), row_.get());
    return {row_.get(), row_.get() + width_};
  }

  void Merge(Summary &summary, const Summary &next) const { summary.insert(summary.end(), next.begin(), next.end()); }

  void Finish(const Span &, Summary &summary) {
    const Summary products = summary;
    std::fill_n(row_.get(), width_, A{1});
    MultiplyOthers(products.data(), static_cast<int64_t>(products.size()) / width_, width_, row_.get(), summary.data());
  }

  void Apply(const Tile &tile, const Span &span, const Summary &summary) {
    LoadSource(tile, x_.get());
    std::copy_n(summary.begin() + (tile.first_position - span.begin) / part_length_ * width_, width_, row_.get());
    MultiplyOthers(x_.get(), tile.Positions(), width_, row_.get(), others_.get());
    StoreRows(problem_.out, rows_, others_.get());
  }

 private:
  const int64_t part_length_;
  const ScratchReduction<A> multiply_;
  Buffer<A> x_, others_, row_;
};

}  // namespace

void RunProdOthers(const StatisticProblem &problem, const Segments &segments) {
  RunStatisticWorker<ProdOthersWorker>(problem, segments);
}

}  // namespace gnn::cpu::GNN_ISA
