// The positions are cut into chunks that depend on the shapes alone. Each chunk has a table of its own, and the tables
// are merged in order. Spare threads share a chunk by segments, which changes no segment's order. So the bits are the
// same at any thread count.
#include "kernel/cpu/engine/reduce/table_scatter.h"

#include <algorithm>

#include "kernel/common/system/memory.h"
#include "kernel/cpu/engine/reduce/reduction.h"
#include "kernel/cpu/engine/reduce/table.h"
#include "kernel/cpu/engine/rows/cells.h"
#include "kernel/cpu/engine/rows/spread.h"
#include "kernel/cpu/runtime/threads.h"

namespace gnn::cpu::GNN_ISA {
namespace {

constexpr int64_t kBatchElements = 4096;

template <class A>
class BlockScatter {
 public:
  BlockScatter(const ReductionPlan &plan, const SegmentReduce &op, const Grouping &grouping, const CellBlock &block)
      : loop_(plan.loop),
        op_(op),
        grouping_(grouping),
        block_(block),
        output_(OutputOf(op, grouping, [&](const Array &array) { return block.Of(array, grouping.segments); })),
        groups_(block.Groups()),
        pitch_(Table<A>::Pitch(grouping.features)),
        batch_(std::min(kMostBatchRows / groups_, kBatchElements / (groups_ * pitch_))),
        chunks_(plan.tables),
        table_rows_(grouping.segments + grouping.is_padded) {
    CheckAllocation(op.caller, "a table of segments", {grouping.segments, groups_ * pitch_}, chunks_ * sizeof(A));
    const int64_t cells = chunks_ * table_rows_ * groups_;
    values_ = Buffer<A>(cells * pitch_);
    args_ = Buffer<Int<A>>(op.with_arg ? cells * pitch_ : 0);
    counts_ = Buffer<uint32_t>(loop_ == Loop::kTable ? cells : 0);
  }

  void Run() {
    // Every share reads the chunk's whole index, which is worth it only for many rows of a cache line or more.
    const int64_t row_bytes = pitch_ * sizeof(A), segments = grouping_.segments;
    const int64_t threads = std::min<int64_t>(NumThreads(), TaskCount(grouping_.length * row_bytes / 4));
    const int64_t shares =
        row_bytes >= kCacheLine && grouping_.Lanes() == 1 ? std::max<int64_t>(threads / chunks_, 1) : 1;
    ParallelFor(chunks_ * shares, [&](int64_t task) {
      if constexpr (std::is_same_v<A, float>) {
        if (loop_ == Loop::kElementSums) return SumElements(task);
      }
      const int64_t share = task % shares;
      Accumulate(task / shares, segments * share / shares, segments * (share + 1) / shares);
    });
    ParallelRanges(segments, (chunks_ + 1) * groups_ * (row_bytes + 8), [&](int64_t begin, int64_t end) {
      for (; begin < end; begin += batch_) Finish({begin, std::min(batch_, end - begin)});
    });
  }

 private:
  Table<A> TableAt(int64_t chunk, int64_t segment) const {
    const int64_t cell = (chunk * table_rows_ + segment) * groups_;
    return {values_.get() + cell * pitch_, op_.with_arg ? args_.get() + cell * pitch_ : nullptr,
            loop_ == Loop::kTable ? counts_.get() + cell : nullptr, pitch_, (table_rows_ - segment) * groups_};
  }

  // body(first, count) for the chunk's positions, in order.
  template <class Body>
  void ForEachBatch(int64_t chunk, Body body) const {
    const int64_t end = grouping_.length * (chunk + 1) / chunks_;
    for (int64_t first = grouping_.length * chunk / chunks_; first < end; first += batch_)
      body(first, std::min(batch_, end - first));
  }

  // Folds in the chunk's rows for segments `low` to `high`.
  void Accumulate(int64_t chunk, int64_t low, int64_t high) const {
    const Table<A> table = TableAt(chunk, 0), own = TableAt(chunk, low);
    const int64_t own_cells = ((high == grouping_.segments ? table_rows_ : high) - low) * groups_;
    const A start = IsExtremum(op_.reduce) ? Identity<A>(op_.reduce) : output_.Empty<A>();
    // A constant zero becomes memset, which does not read the lines that it overwrites.
    BitCast<Int<A>>(start) == 0 ? std::fill_n(own.values, own_cells * pitch_, A{0})
                                : std::fill_n(own.values, own_cells * pitch_, start);
    std::fill_n(own.args, own.args ? own_cells * pitch_ : 0, -1);
    std::fill_n(own.counts, own_cells, 0);

    const Matrix source = block_.Of(op_.src, grouping_.length);
    alignas(kCacheLine) A staged[kBatchElements + 2 * kLanes<A>];
    alignas(kCacheLine) int64_t targets[kMostBatchRows + kLookAhead], picks[kMostBatchRows];
    Spills spills;
    ForEachBatch(chunk, [&](int64_t first, int64_t count) {
      const int64_t cells = count * groups_;
      TableBatch batch{source.From(first), block_.Pick(first, count, targets), {0, cells}, first, groups_};
      batch.source.width = batch.source.stride = grouping_.features;
      const bool has_slack = source.Row(first + count) + kVectorBytes <= source.end;
      if (!source.IsDense() || !(ReadsInPlace<A>(batch.source) || (source.dtype == kDTypeOf<A> && has_slack))) {
        LoadRows(source, {first, count}, staged);
        batch.source = ScratchMatrix(staged, cells, grouping_.features);
      }
      if (high - low < grouping_.segments) {
        batch.rows = {0, 0, picks};
        for (int64_t i = 0; i < cells; ++i) {
          const int64_t target = targets[i];
          picks[batch.rows.count] = i, targets[batch.rows.count] = target;
          batch.rows.count += (target >= low) & (target < high);
        }
      }
      FoldIntoTable(op_.reduce, batch, table, spills);
    });
    if constexpr (std::is_same_v<A, float>) spills.GiveBack(table);
  }

  // Accumulate, for Loop::kElementSums.
  void SumElements(int64_t chunk) const {
    const Table<A> table = TableAt(chunk, 0);
    const Buffer<double> sums(table.rows);
    std::fill_n(sums.get(), table.rows, output_.Empty<A>());
    const Matrix source = block_.Of(op_.src, grouping_.length);
    alignas(kCacheLine) A staged[kMostBatchRows + 2 * kLanes<A>];
    alignas(kCacheLine) int64_t targets[kMostBatchRows + kLookAhead];
    ForEachBatch(chunk, [&](int64_t first, int64_t count) {
      AddElements(ViewRows(source, {first, count}, staged), block_.Pick(first, count, targets), sums.get(), table.rows);
    });
    std::copy_n(sums.get(), table.rows, table.values);
  }

  // Merges these segments' rows into the last chunk's table.
  Table<A> Merge(Rows segments) const {
    const int64_t cells = segments.count * groups_, count = cells * pitch_;
    for (int64_t chunk = 1; chunk < chunks_; ++chunk) {
      const Table<A> earlier = TableAt(chunk - 1, segments.first), later = TableAt(chunk, segments.first);
      if (op_.with_arg) {
        WithReduce(op_.reduce, [=](auto kind) {
          for (int64_t i = 0; i < count; ++i) {
            const bool wins = (earlier.args[i] < 0) | Beats<decltype(kind)::value>(later.values[i], earlier.values[i]);
            later.args[i] = wins ? later.args[i] : earlier.args[i];
          }
        });
      }
      FoldStart<A, Int<A>>(op_.reduce, earlier.values, count, later.values, nullptr);
      for (int64_t i = 0; later.counts != nullptr && i < cells; ++i) later.counts[i] += earlier.counts[i];
    }
    return TableAt(chunks_ - 1, segments.first);
  }

  // Drops the padding.
  template <class E>
  E *Compact(E *rows, int64_t cells, E *scratch) const {
    // Vector loops read a little past the rows, which must not be another thread's: only whole vectors stay in place.
    if (grouping_.features % kLanes<A> == 0) return rows;
    Matrix padded = ScratchMatrix(reinterpret_cast<A *>(rows), cells, pitch_);
    padded.width = grouping_.features;
    CopyRowsIn(padded, {0, cells}, reinterpret_cast<char *>(scratch));
    return scratch;
  }

  void Finish(Rows segments) const {
    const Table<A> table = Merge(segments);
    const int64_t features = grouping_.features, cells = segments.count * groups_, count = cells * features;
    A compact_values[kBatchElements + kLanes<A>], start[kBatchElements + kLanes<A>];
    Int<A> compact_args[kBatchElements];
    A *const values = Compact(table.values, cells, compact_values);
    Int<A> *const winners = op_.with_arg ? Compact(table.args, cells, compact_args) : nullptr;
    // One NaN for all, so that the bits are the same with and without args.
    for (int64_t i = 0, n = IsExtremum(op_.reduce) ? count : 0; i < n; ++i)
      values[i] = values[i] == values[i] ? values[i] : kNaN<A>;

    if (output_.start) {
      LoadRows(output_.start, segments, start);
      FoldStart(op_.reduce, start, count, values, winners);
    } else if (IsExtremum(op_.reduce)) {
      for (int64_t i = 0; i < cells; ++i) {
        if (table.counts[i] == 0) std::fill_n(values + i * features, features, 0);
      }
    }
    if (op_.reduce == Reduce::kMean) DivideRows(cells, features, values, [&](int64_t i) { return table.counts[i]; });
    StoreRows(output_.values, segments, values);
    if (winners == nullptr) return;
    int64_t args[kBatchElements + kLanes<int64_t>];
    for (int64_t i = 0, none = output_.no_arg; i < count; ++i) args[i] = winners[i] < 0 ? none : winners[i];
    StoreRows(output_.args, segments, args);
  }

  const Loop loop_;
  const SegmentReduce &op_;
  const Grouping &grouping_;
  const CellBlock &block_;
  const ReductionOutput output_;
  // batch_ is how many positions, or segments, are handled at a time.
  const int64_t groups_, pitch_, batch_, chunks_;
  // Padding is folded into a spare row that nothing reads, which keeps a test out of the inner loops.
  const int64_t table_rows_;
  Buffer<A> values_;
  Buffer<Int<A>> args_;
  Buffer<uint32_t> counts_;
};

}  // namespace

void RunTableScatter(const ReductionPlan &plan, const SegmentReduce &op, const Grouping &grouping) {
  const int64_t groups = std::max<int64_t>(kTableBlockColumns / grouping.features, 1);
  const int64_t blocks = (grouping.groups + groups - 1) / groups;
  ForEachLane(grouping.outer * blocks, (grouping.length + grouping.segments) * groups * grouping.features * 4,
              [&](int64_t i) {
                const int64_t first = i % blocks * groups;
                const CellBlock block(grouping, op.index, op.caller, i / blocks, first,
                                      std::min(groups, grouping.groups - first));
                WithAccumulator(op.src.dtype,
                                [&](auto zero) { BlockScatter<decltype(zero)>(plan, op, grouping, block).Run(); });
              });
}

}  // namespace gnn::cpu::GNN_ISA
