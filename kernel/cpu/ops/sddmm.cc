#include "kernel/common/ops/sddmm.h"

#include "kernel/cpu/engine/kernel.h"
#include "kernel/cpu/engine/spread.h"
#include "kernel/cpu/simd/math.h"

namespace gnn::cpu::GNN_ISA {
namespace {

constexpr int64_t kTileElements = 2048;
constexpr int64_t kPrefetchRows = 12;

// Lane i of the result is the sum of the lanes of vector i. Each level of the recursion adds neighbouring lanes of
// two vectors at once.
template <class A, int kCount = kLanes<A>>
GNN_INLINE Vec<A> SumEach(const A *vectors) {
  if constexpr (kCount == 1) {
    return Load(vectors);
  } else {
    constexpr int kHalf = kCount / 2;
    const Vec<A> first = SumEach<A, kHalf>(vectors), second = SumEach<A, kHalf>(vectors + kHalf * kLanes<A>);
    constexpr Vec<Int<A>> kLane = Iota<Int<A>>();
    const auto is_second = (kLane & kHalf) != 0;
    return (is_second ? second : first) + Permute(is_second ? first : second, kLane ^ kHalf);
  }
}

// For each edge and head, a vector whose lanes add up to the dot product. With kVectors 0 it loops over `features`.
template <class T, int kVectors, class A = Acc<T>>
void MultiplyHeads(const Tile &tile, const A *a, const Matrix &b, const int64_t *picks, int64_t features, A *out) {
  const int64_t width = b.width, whole = kVectors ? kVectors * kLanes<A> : features / kLanes<A> * kLanes<A>;
  const int64_t prefetched = std::min<int64_t>(b.RowBytes(), 16 * kCacheLine);
  const auto *const base = reinterpret_cast<const T *>(b.data), *const end = reinterpret_cast<const T *>(b.end);
  const auto in_tail = Iota<Int<A>>() < static_cast<Int<A>>(features - whole);
  for (int64_t run = 0, i = 0; run < tile.runs; ++run, a += width) {
    for (const int64_t stop = tile.bounds[run + 1]; i < stop; ++i) {
      const T *const row = base + picks[i] * width;
      const int64_t ahead = picks[i + kPrefetchRows] * width * static_cast<int64_t>(sizeof(T));
      for (int64_t byte = 0; byte < prefetched; byte += kCacheLine) Prefetch(base, ahead + byte);
      for (int64_t head = 0; head < width; head += features, out += kLanes<A>) {
        Vec<A> sum{};
        if constexpr (kVectors > 0) {
          Unroll<kVectors>(
              [&](auto j) GNN_LAMBDA { sum += Load(a + head + j * kLanes<A>) * Load(row + head + j * kLanes<A>); });
        } else {
          for (int64_t j = head; j < head + whole; j += kLanes<A>) sum += Load(a + j) * Load(row + j);
          if (whole < features)
            sum += in_tail ? Load(a + head + whole) * LoadBefore(row + head + whole, end) : Vec<A>{};
        }
        Store(out, sum);
      }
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
        features_(features),
        picks_(tiling.rows + kLookAhead),
        by_run_(tiling.runs * a_.width),
        results_(tiling.rows * out_.width),
        spare_(features == 1 ? tiling.rows * out_.width : (tiling.rows * out_.width + kLanes<A>)*kLanes<A>) {}

  void operator()(const Tile &tile) {
    const Rows neighbours = columns_.Pick(op_.b.shape[0], tile.first_position, tile.Positions(), picks_.get());
    LoadRows(a_, tile.SegmentRows(), by_run_.get());
    features_ == 1 ? Combine(tile, neighbours) : Dot(tile, neighbours);
    if (op_.edge_scale) {
      LoadRows(Matrix(*op_.edge_scale), tile.PositionRows(), spare_.get());
      ForEachVector<A>(tile.Positions() * out_.width,
                       [out = results_.get(), scale = spare_.get()](int64_t i)
                           GNN_LAMBDA { Store(out + i, Load(out + i) * Load(scale + i)); });
    }
    StoreRows(out_, tile.PositionRows(), results_.get());
  }

 private:
  void Dot(const Tile &tile, Rows neighbours) {
    const int64_t count = tile.Positions() * out_.width;
    if (features_ == 0) return static_cast<void>(std::fill_n(results_.get(), count, 0));
    WithStoredType<A>(b_.dtype, [&](auto stored) {
      using T = decltype(stored);
      auto multiply = MultiplyHeads<T, 0>;
      Unroll<4>([&](auto i) {
        if (features_ == kLanes<A> << i) multiply = MultiplyHeads<T, 1 << i>;
      });
      multiply(tile, by_run_.get(), b_, neighbours.picks, features_, spare_.get());
    });
    ForEachVector<A>(count, [out = results_.get(), vectors = spare_.get()](int64_t i)
                                GNN_LAMBDA { Store(out + i, SumEach(vectors + i * kLanes<A>)); });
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
        return apply(std::multiplies<>());
    }
  }

  const Sddmm &op_;
  const Indices columns_;
  const Matrix a_, b_, out_;
  const int64_t features_;
  Buffer<int64_t> picks_;
  Buffer<A> by_run_, results_, spare_;
};

}  // namespace

GNN_CPU_KERNEL(Sddmm, op) {
  const Segments graph = GraphRows(op.indptr, op.indices, op.caller);
  const Matrix a(op.a), out(op.out);
  graph.ZeroOutside(out, op.out.shape[0]);
  const int64_t features = op.op == EdgeOp::kDot ? op.a.shape.back() : 1;
  Tiling tiling(graph, a.width, kTileElements, 1);
  // A dot product's scratch is one vector per result, however wide the rows.
  if (features != 1) tiling.rows = Tiling(graph, out.width * kLanes<float>, 2 * kTileElements, 1).rows;
  WithFloatAccumulator(op.a.dtype, [&](auto zero) {
    MapTiles(graph, tiling, [&] { return Worker<decltype(zero)>(op, tiling, features); });
  });
}

}  // namespace gnn::cpu::GNN_ISA
