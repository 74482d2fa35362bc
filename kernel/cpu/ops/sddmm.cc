#include "kernel/common/ops/sddmm.h"

#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/reduce/groups.h"
#include "kernel/cpu/engine/rows/copy.h"
#include "kernel/cpu/engine/rows/prefetch.h"
#include "kernel/cpu/engine/rows/spread.h"
#include "kernel/cpu/simd/reducer.h"

namespace gnn::cpu::GNN_ISA {
namespace {

// How dot products of `features` elements are taken from rows of `width`.
template <class A>
struct DotPlan {
  // Whether the rows are first copied side by side, as they are for the element-wise ops.
  bool is_flat;
  // Whether a vector holds several dot products.
  bool is_packed;
  // The products of `columns` columns are added into one vector's lanes, or kMostLanes of them if not packed. Each
  // `group` of those makes one result.
  int64_t columns, group;

  DotPlan(int64_t features, int64_t width) {
    is_packed = features > 0 && features < kLanes<A> && kLanes<A> % features == 0;
    is_flat = is_packed && (features == 1 || width % kLanes<A> != 0);
    columns = is_packed ? kLanes<A> : features, group = is_packed ? features : kMostLanes<A>;
    while (is_packed && group > 1 && width % (2 * columns) == 0) columns *= 2, group /= 2;
  }
};

// How the products of some columns become a plan's lanes.
enum class Heads {
  kOne,     // the row is one head
  kMany,    // the columns are one head of several
  kPacked,  // a vector holds several heads
};

// The plan's lanes of products, for each edge and each kVectors of its columns. With kVectors 0 it loops over a head.
// `a` has a row for each run.
template <class T, int kVectors, Heads kHeads, class A = Acc<T>>
void MultiplyHeads(const Tile &tile, const A *a, const Matrix &b, const Rows rows, const DotPlan<A> &plan, A *out) {
  constexpr bool kOneHead = kHeads == Heads::kOne;
  constexpr int kLeft = kHeads == Heads::kPacked ? kLanes<A> : kMostLanes<A>;
  const int64_t features = kVectors ? kVectors * kLanes<A> : plan.columns, whole = features / kLanes<A> * kLanes<A>;
  const int64_t width = kOneHead ? features : b.width, step = width * sizeof(T);
  const auto *const base = reinterpret_cast<const T *>(b.data), *const end = reinterpret_cast<const T *>(b.end);
  const PickPrefetch prefetch(b, rows);
  const auto in_tail = Iota<Int<A>>() < static_cast<Int<A>>(features - whole);
  for (int64_t run = 0, i = 0, runs = tile.runs; run < runs; ++run, a += width) {
    Vec<A> held[kVectors + 1];
    if constexpr (kOneHead) Unroll<kVectors>([&](auto j) GNN_LAMBDA { held[j] = Load(a + j * kLanes<A>); });
    for (const int64_t stop = tile.bounds[run + 1]; i < stop; ++i) {
      const T *const row = base + rows.picks[i] * width;
      if constexpr (kOneHead && kVectors > 0) {
        prefetch.Row<kVectors * sizeof(Stored<T>)>(i);
      } else {
        prefetch.Row(i, step);
      }
      int64_t head = 0;
      do {
        Vec<A> sum{};
        if constexpr (kHeads == Heads::kPacked) {
          sum = SumGroups<A, kVectors>([=](int64_t j) GNN_LAMBDA { return Load(a + j) * Load(row + j); }, head);
        } else if constexpr (kVectors > 0) {
          Unroll<kVectors>([&](auto j) GNN_LAMBDA {
            const int64_t column = head + j * kLanes<A>;
            sum += (kOneHead ? held[j] : Load(a + column)) * Load(row + column);
          });
        } else {
          for (int64_t j = head; j < head + whole; j += kLanes<A>) sum += Load(a + j) * Load(row + j);
          if (whole < features)
            sum += in_tail ? Load(a + head + whole) * LoadBefore(row + head + whole, end) : Vec<A>{};
        }
        if constexpr (kLeft < kLanes<A>) sum += Permute(sum, Iota<Int<A>>() ^ kLeft);
        std::memcpy(out, &sum, kLeft * sizeof(A));
        head += features, out += kLeft;
      } while (!kOneHead && head < width);
    }
  }
}

template <class A>
class Worker {
 public:
  // `features` elements of a row make one result.
  Worker(const Sddmm &op, const Tiling &tiling, int64_t features)
      : op_(op),
        columns_(op.indices, op.caller, "indices"),
        a_(op.a),
        b_(op.b),
        out_(op.out),
        plan_(features, a_.width),
        picks_(tiling.rows + kLookAhead),
        by_run_(tiling.runs * a_.width),
        results_((tiling.rows * out_.width + kLanes<A>)*(plan_.is_flat ? plan_.group : 1)),
        spare_((tiling.rows * out_.width + kLanes<A>)*plan_.group) {}

  void operator()(const Tile &tile) {
    const Rows neighbours = columns_.Pick(op_.b.shape[0], tile.first_position, tile.Positions(), picks_.get());
    LoadRows(a_, tile.SegmentRows(), by_run_.get());
    plan_.is_flat ? Combine(tile, neighbours) : Dot(tile, neighbours);
    if (op_.edge_scale) {
      const A *const scale = ViewRows(Matrix(*op_.edge_scale), tile.PositionRows(), spare_.get());
      ForEachVector<A>(tile.Positions() * out_.width, [=, out = results_.get()](int64_t i) GNN_LAMBDA {
        Prefetch<2>(scale + i, kStreamAhead);
        Store(out + i, Load(out + i) * Load(scale + i));
      });
    }
    StoreRows(out_, tile.PositionRows(), results_.get());
  }

 private:
  void Dot(const Tile &tile, Rows neighbours) {
    const int64_t count = tile.Positions() * out_.width;
    const int64_t columns = plan_.columns;
    if (b_.width == 0) return static_cast<void>(std::fill_n(results_.get(), count, 0));
    WithStoredType<A>(b_.dtype, [&](auto stored) {
      using T = decltype(stored);
      const bool one_head = b_.width == columns;
      auto multiply = one_head ? MultiplyHeads<T, 0, Heads::kOne> : MultiplyHeads<T, 0, Heads::kMany>;
      Unroll<4>([&](auto i) {
        if (columns != kLanes<A> << i) return;
        multiply = plan_.is_packed ? MultiplyHeads<T, 1 << i, Heads::kPacked>
                   : one_head      ? MultiplyHeads<T, 1 << i, Heads::kOne>
                                   : MultiplyHeads<T, 1 << i, Heads::kMany>;
      });
      multiply(tile, by_run_.get(), b_, neighbours, plan_, spare_.get());
    });
    SumGroups(spare_.get(), plan_.group, count, results_.get());
  }

  void Combine(const Tile &tile, Rows neighbours) {
    LoadRows(b_, neighbours, results_.get());
    const auto apply = [&, out = results_.get()](auto combine) {
      ForEachVector(tile, by_run_.get(), a_.width, spare_.get(),
                    [=](int64_t i, Vec<A> a) GNN_LAMBDA { Store(out + i, combine(a, Load(out + i))); });
    };
    const Vec<A> slope = Splat(static_cast<A>(op_.negative_slope)), one = Splat(A{1});
    switch (op_.op) {
      case EdgeOp::kAdd:
        return apply(std::plus<>());
      case EdgeOp::kSub:
        return apply(std::minus<>());
      case EdgeOp::kLeakyAdd:
        return apply([=](Vec<A> a, Vec<A> b) { return LeakyRelu(a + b, slope); });
      case EdgeOp::kLeakySlope:
        return apply([=](Vec<A> a, Vec<A> b) { return a + b > 0 ? one : slope; });
      case EdgeOp::kDot:
      case EdgeOp::kMul:
        apply(std::multiplies<>());
        if (plan_.group > 1) SumGroups(results_.get(), plan_.group, tile.Positions() * out_.width, results_.get());
    }
  }

  const Sddmm &op_;
  const Indices columns_;
  const Matrix a_, b_, out_;
  const DotPlan<A> plan_;
  Buffer<int64_t> picks_;
  Buffer<A> by_run_, results_, spare_;
};

}  // namespace

GNN_CPU_KERNEL(Sddmm, op) {
  const Segments graph = GraphRows(op.indptr, op.indices, op.caller);
  const Matrix a(op.a), out(op.out);
  ZeroOutside(graph, out, op.out.shape[0]);
  const int64_t features = op.op == EdgeOp::kDot ? op.a.shape.back() : 1;
  WithFloatAccumulator(op.a.dtype, [&](auto zero) {
    using A = decltype(zero);
    Tiling tiling(graph, a.width, {kSddmmTileElements, 1});
    // A long dot product's scratch is a few lanes per result, however wide the rows.
    const DotPlan<A> plan(features, a.width);
    if (!plan.is_flat) tiling.rows = Tiling(graph, out.width * plan.group, {2 * kSddmmTileElements, 1}).rows;
    MapTiles(graph, tiling, [&] { return Worker<A>(op, tiling, features); });
  });
}

}  // namespace gnn::cpu::GNN_ISA
