// The positions are cut into chunks that depend on the shapes alone. Each chunk accumulates into a table of its own,
// and the tables are merged in order, so no thread count changes the bits.
#include "kernel/cpu/engine/narrow_scatter.h"

#include <algorithm>

#include "kernel/common/memory.h"
#include "kernel/cpu/engine/cells.h"
#include "kernel/cpu/engine/reduction.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu::GNN_ISA {
namespace {

constexpr int64_t kMostFeatures = 4;
constexpr int64_t kBlockColumns = 16;
constexpr int64_t kTileElements = 1024;
constexpr int64_t kMostChunks = 16;
constexpr int64_t kFewestChunkRows = 1 << 14;

// A table's Cell starts as all zero bits. Encode turns a value into one, and Fold combines two in any order of arrival.

// float32 adds up in double: one running float32 would stop counting at 2^24.
template <class A>
struct SumCells {
  using Cell = std::conditional_t<std::is_integral_v<A>, A, double>;
  static Cell Encode(A value, uint32_t) { return value; }
  static Cell Fold(Cell a, Cell b) { return a + b; }
};

// A value of up to 32 bits as an ordered key, above its inverted position: the largest Cell is the first extremum, or
// the first NaN, and 0 is an empty segment. So one integer max, with no branch, does it all.
template <class A, Reduce kReduce>
struct ExtremumCells {
  using Cell = uint64_t;
  static Cell Encode(A value, uint32_t position) {
    constexpr uint32_t kSign = 0x80000000, kFlip = kReduce == Reduce::kMax ? 0 : ~0u;
    uint32_t key;
    if constexpr (std::is_integral_v<A>) {
      key = static_cast<uint32_t>(value) ^ kSign ^ kFlip;
    } else {
      const auto bits = BitCast<uint32_t>(value + 0.f);  // -0 becomes +0, with which it ties
      key = value != value ? ~0u : (bits & kSign ? ~bits : bits | kSign) ^ kFlip;
    }
    return Cell{key} << 32 | ~position;
  }
  static Cell Fold(Cell a, Cell b) { return a > b ? a : b; }
  static int64_t Position(Cell cell) { return cell == 0 ? -1 : int64_t{~static_cast<uint32_t>(cell)}; }
};

template <class Cells, int kFeatures, class Cell>
void FoldInto(Cell *table, const int64_t *targets, const Cell *cells, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    Cell *const into = table + targets[i] * kFeatures;
    Cell folded[kFeatures];
    Unroll<kFeatures>([&](auto j) GNN_LAMBDA { folded[j] = Cells::Fold(into[j], cells[i * kFeatures + j]); });
    Unroll<kFeatures>([&](auto j) GNN_LAMBDA { into[j] = folded[j]; });
  }
}

template <class A, class Cells>
class BlockScatter {
  using Cell = typename Cells::Cell;
  static constexpr bool kIsSum = std::is_same_v<Cells, SumCells<A>>;

 public:
  BlockScatter(const SegmentReduce &op, const Grouping &grouping, const CellBlock &block)
      : op_(op),
        grouping_(grouping),
        block_(block),
        source_(block.Of(op.src, grouping.length)),
        width_(block.Width()),
        tile_rows_(kTileElements / width_),
        table_size_(grouping.segments * width_),
        counts_size_(op.reduce == Reduce::kMean ? grouping.segments * block.Groups() : 0) {
    // The tables together are smaller than the input, or there is only one.
    const int64_t most = grouping.length / std::max(kFewestChunkRows, 2 * grouping.segments) / grouping.Lanes();
    while (2 * chunks_ <= std::min(most, kMostChunks) && (chunks_ == 1 || 8 * chunks_ <= most)) chunks_ *= 2;
    CheckAllocation(op.caller, "a table of segments", {grouping.segments, width_}, chunks_ * sizeof(Cell));
    tables_ = Buffer<Cell>(chunks_ * table_size_);
    counts_ = Buffer<uint32_t>(chunks_ * counts_size_);
  }

  void Run() {
    ParallelFor(chunks_, [&](int64_t chunk) { Accumulate(chunk); });
    ParallelRanges(grouping_.segments, (chunks_ + 2) * width_ * sizeof(Cell), [&](int64_t begin, int64_t end) {
      for (; begin < end; begin += tile_rows_) Finish({begin, std::min(tile_rows_, end - begin)});
    });
  }

 private:
  void Accumulate(int64_t chunk) {
    Cell *const table = tables_.get() + chunk * table_size_;
    uint32_t *const counts = counts_.get() + chunk * counts_size_;
    std::fill_n(table, table_size_, Cell{});
    std::fill_n(counts, counts_size_, 0);
    alignas(kCacheLine) A values[kTileElements + kLanes<A>];
    alignas(kCacheLine) Cell cells[kTileElements];
    alignas(kCacheLine) int64_t targets[kTileElements];
    uint32_t rows[kTileElements];
    for (int64_t i = 0; !kIsSum && i < std::min(tile_rows_, grouping_.length); ++i)
      std::fill_n(rows + i * width_, width_, i);

    const int64_t end = grouping_.length * (chunk + 1) / chunks_;
    for (int64_t first = grouping_.length * chunk / chunks_; first < end; first += tile_rows_) {
      const int64_t count = std::min(tile_rows_, end - first), cell_count = count * block_.Groups();
      block_.Targets(first, count, targets);
      LoadRows(source_, {first, count}, values);
      for (int64_t i = 0, n = count * width_; i < n; ++i)
        cells[i] = Cells::Encode(values[i], kIsSum ? 0 : static_cast<uint32_t>(first) + rows[i]);
      Unroll<kMostFeatures>([&](auto i) {
        if (grouping_.features == i + 1) FoldInto<Cells, i + 1>(table, targets, cells, cell_count);
      });
      for (int64_t i = 0; counts_size_ > 0 && i < cell_count; ++i) ++counts[targets[i]];
    }
  }

  void Finish(Rows segments) {
    const int64_t count = segments.count * width_;
    Cell *const cells = tables_.get() + segments.first * width_;
    for (int64_t chunk = 1; chunk < chunks_; ++chunk) {
      const Cell *const next = cells + chunk * table_size_;
      for (int64_t i = 0; i < count; ++i) cells[i] = Cells::Fold(cells[i], next[i]);
    }
    A values[kTileElements + kLanes<A>], start[kTileElements + kLanes<A>];
    if (op_.optional_out) LoadRows(block_.Of(*op_.optional_out, grouping_.segments), segments, start);
    if constexpr (kIsSum) {
      // Adding an empty segment's +0 would change a start of -0.
      for (int64_t i = 0; op_.optional_out && i < count; ++i) cells[i] = cells[i] == 0 ? start[i] : start[i] + cells[i];
      if (counts_size_ > 0) Divide(segments, cells);
      std::copy_n(cells, count, values);
    } else {
      FinishExtremum(segments, cells, start, values);
    }
    StoreRows(block_.Of(op_.out, grouping_.segments), segments, values);
  }

  void Divide(Rows segments, Cell *cells) const {
    const int64_t features = grouping_.features, first = segments.first * block_.Groups();
    for (int64_t i = 0; i < segments.count * block_.Groups(); ++i) {
      uint32_t length = 0;
      for (int64_t chunk = 0; chunk < chunks_; ++chunk) length += counts_[chunk * counts_size_ + first + i];
      for (int64_t j = 0; j < features; ++j) cells[i * features + j] /= std::max(length, 1u);
    }
  }

  void FinishExtremum(Rows segments, const Cell *cells, const A *start, A *values) const {
    const int64_t count = segments.count * width_;
    int64_t args[kTileElements + kLanes<int64_t>], picks[kTileElements + kLookAhead] = {};
    for (int64_t i = 0; i < count; ++i) args[i] = Cells::Position(cells[i]);
    // The winners are read again from the source, which keeps the sign of a zero.
    for (int64_t row = 0, i = 0; row < segments.count; ++row) {
      for (int64_t column = 0; column < width_; ++column, ++i)
        picks[i] = std::max<int64_t>(args[i], 0) * source_.stride + column;
    }
    Matrix elements = source_;
    elements.width = elements.stride = 1;
    LoadRows(elements, {0, count, picks}, values);
    const A empty = op_.optional_out ? Identity<A>(op_.reduce) : A{0};
    for (int64_t i = 0; i < count; ++i) values[i] = args[i] < 0 ? empty : values[i];
    if (op_.optional_out) FoldStart(op_.reduce, start, count, values, args);
    if (!op_.with_arg) return;
    for (int64_t i = 0, none = grouping_.length; i < count; ++i) args[i] = args[i] < 0 ? none : args[i];
    StoreRows(block_.Of(op_.arg, grouping_.segments), segments, args);
  }

  const SegmentReduce &op_;
  const Grouping &grouping_;
  const CellBlock &block_;
  const Matrix source_;
  const int64_t width_, tile_rows_, table_size_, counts_size_;
  int64_t chunks_ = 1;
  Buffer<Cell> tables_;
  Buffer<uint32_t> counts_;
};

template <class A, class Cells>
void Scatter(const SegmentReduce &op, const Grouping &grouping) {
  const int64_t groups = kBlockColumns / grouping.features, blocks = (grouping.groups + groups - 1) / groups;
  const auto run = [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const int64_t first = i % blocks * groups;
      const CellBlock block(grouping, op.index, op.caller, i / blocks, first,
                            std::min(groups, grouping.groups - first));
      BlockScatter<A, Cells>(op, grouping, block).Run();
    }
  };
  const int64_t bytes = (grouping.length + grouping.segments) * std::min(kBlockColumns, grouping.RowStride()) * 16;
  ParallelRanges(grouping.outer * blocks, bytes, run);
}

}  // namespace

bool TryNarrowScatter(const SegmentReduce &op, const Grouping &grouping) {
  const DType dtype = op.src.dtype;
  if (grouping.layout != Layout::kScatter || grouping.features > kMostFeatures || op.src.Count() == 0 ||
      grouping.length >= std::numeric_limits<uint32_t>::max()) {
    return false;
  }
  if (op.reduce == Reduce::kSum || (op.reduce == Reduce::kMean && IsFloat(dtype))) {
    WithAccumulator(dtype, [&](auto zero) { Scatter<decltype(zero), SumCells<decltype(zero)>>(op, grouping); });
    return true;
  }
  if (!IsExtremum(op.reduce) || SizeOf(dtype) > 4) return false;
  const auto extremum = [&](auto zero) {
    using A = decltype(zero);
    op.reduce == Reduce::kMax ? Scatter<A, ExtremumCells<A, Reduce::kMax>>(op, grouping)
                              : Scatter<A, ExtremumCells<A, Reduce::kMin>>(op, grouping);
  };
  IsFloat(dtype) ? extremum(float{}) : extremum(int64_t{});
  return true;
}

}  // namespace gnn::cpu::GNN_ISA
